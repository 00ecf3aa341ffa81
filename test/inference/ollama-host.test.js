import { expect, test } from "vitest";
import { ollamaUrl } from "../../src/inference/ollama/client.js";
import { setEnv } from "../support/local-server.js";

test.each([
  ["", "http://127.0.0.1:11434"],
  [":8080", "http://127.0.0.1:8080"],
  ["0.0.0.0", "http://127.0.0.1:11434"],
  ["models.example", "http://models.example:11434"],
  ["models.example:80", "http://models.example"],
  ["http://models.example", "http://models.example"],
  ["https://models.example/ollama/", "https://models.example/ollama"],
  [' "localhost:9" ', "http://localhost:9"],
  ["::1", "http://[::1]:11434"],
  ["[::]:9", "http://[::1]:9"],
])("OLLAMA_HOST=%j means %s", (given, url) => {
  setEnv({ OLLAMA_HOST: given });
  expect(ollamaUrl()).toBe(url);
});
