import { defineConfig } from "vitest/config";

const project = (name, test) => ({ test: { name, testTimeout: 120_000, hookTimeout: 120_000, ...test } });

export default defineConfig({
  test: {
    projects: [
      project("unit", { include: ["test/**/*.test.js"], exclude: ["test/integration/**"] }),
      // These share one Ollama, which serves one request at a time.
      project("integration", { include: ["test/integration/**/*.test.js"], fileParallelism: false }),
    ],
  },
});
