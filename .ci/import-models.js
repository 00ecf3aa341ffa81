// Gives the Ollama at OLLAMA_HOST the models that the tests use, from the model hub, unless it has them.
// `ollama create` does not send a sentence-transformers model's subfolders, so this calls the API.
import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

const COMMON = [
  "config.json",
  "model.safetensors",
  "tokenizer.json",
  "tokenizer_config.json",
  "special_tokens_map.json",
];

const MODELS = {
  "smollm2-360m": {
    repository: "HuggingFaceTB/SmolLM2-360M-Instruct",
    files: [...COMMON, "generation_config.json"],
    quantize: "q8_0",
  },
  "all-minilm": {
    repository: "sentence-transformers/all-MiniLM-L6-v2",
    files: [...COMMON, "modules.json", "sentence_bert_config.json", "1_Pooling/config.json"],
  },
};

const hub = process.env.HF_ENDPOINT ?? "https://huggingface.co";
const api = `http://${process.env.OLLAMA_HOST}/api`;

async function request(url, init) {
  const response = await fetch(url, init);
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
  return response;
}

async function installedModels() {
  for (let tries = 300; ; tries--) {
    try {
      return (await (await request(`${api}/tags`)).json()).models.map(({ name }) => name);
    } catch (error) {
      if (!tries) throw error;
      await sleep(100);
    }
  }
}

async function upload(url) {
  const body = await (await request(url)).blob();
  const hash = createHash("sha256");
  for await (const chunk of body.stream()) hash.update(chunk);
  const digest = `sha256:${hash.digest("hex")}`;
  const blob = `${api}/blobs/${digest}`;
  // Sending one that Ollama has already resets the connection.
  if (!(await fetch(blob, { method: "HEAD" })).ok) await request(blob, { method: "POST", body });
  return digest;
}

const installed = await installedModels();
for (const [model, { repository, files: names, quantize }] of Object.entries(MODELS)) {
  if (installed.includes(`${model}:latest`)) continue;
  console.log(`Importing ${repository} as ${model}`);
  const files = {};
  for (const name of names) files[name] = await upload(`${hub}/${repository}/resolve/main/${name}`);
  const body = JSON.stringify({ model, files, quantize, stream: false });
  await request(`${api}/create`, { method: "POST", body });
}
