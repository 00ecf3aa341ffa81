import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "test/e2e",
  // They share one Ollama and one display.
  workers: 1,
  timeout: 240_000,
  expect: { timeout: 60_000 },
  reporter: "list",
  use: { actionTimeout: 60_000 },
  projects: [
    { name: "window", testIgnore: "installed/**" },
    { name: "installed", testMatch: "installed/**" },
  ],
});
