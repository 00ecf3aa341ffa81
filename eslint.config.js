import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import hooks from "eslint-plugin-react-hooks";
import globals from "globals";
import ts from "typescript-eslint";

export default defineConfig(
  globalIgnores(["dist", "release", "test-results", "test/fixtures"]),
  js.configs.recommended,
  ts.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }] },
  },
  {
    files: ["{src,electron,renderer}/**/*.{ts,tsx}"],
    extends: [ts.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { projectService: true } },
  },
  {
    files: ["renderer/**/*.{ts,tsx}"],
    plugins: { hooks },
    rules: { "hooks/rules-of-hooks": "error", "hooks/exhaustive-deps": "error" },
  },
  // These run some of their functions in the page.
  { files: ["test/e2e/**"], languageOptions: { globals: globals.browser } },
);
