import { onTestFinished, vi } from "vitest";
import { KEYWORDS_ONLY, libraryOf } from "./library.js";
import { scriptedServer } from "./scripted-server.js";

export const DOCUMENTS = {
  "lease.txt":
    "Lease of the mill\n\nThe rent is 1,577 euros a month. The tenant must give three months of notice.",
  "boiler.txt":
    "Boiler log\n\nThe boiler was serviced by Maria Keller in March 2024. Its valve does not leak.",
  "garden/roses.md": "# Roses\n\nPrune the climbing roses in February, down to a healthy bud.",
  "差旅.txt": "差旅制度\n\n北京的住宿标准为每晚550元。报销由张伟明审批。",
};

export const NATIVE = [{ name: "scripted", capabilities: ["tools", "thinking"] }];

/** A scripted server in Ollama's place for the length of the test. */
export async function scriptedOllama(script) {
  const server = await scriptedServer(script);
  vi.stubEnv("OLLAMA_HOST", server.host);
  onTestFinished(() => (vi.unstubAllEnvs(), server.close()));
  return server;
}

/** A library that a scripted model answers from. `ask` gives the turn with its trace and its events. */
export async function agentWith({ files = DOCUMENTS, settings, ...script } = {}) {
  const server = await scriptedOllama(script);
  const chosen = typeof settings === "function" ? settings(server) : settings;
  const library = await libraryOf(files, { ...KEYWORDS_ONLY, ...chosen });
  const { lectern } = library;
  async function ask(question, options) {
    const events = [];
    const unsubscribe = lectern.subscribe(({ name, data }) => name === "answering" && events.push(data));
    const turn = await lectern.call("ask", { question, runId: "test", ...options }).finally(unsubscribe);
    const { steps } = await lectern.call("trace", { traceId: turn.traceId });
    return { ...turn, events, steps, stepsOf: (kind) => steps.filter((step) => step.kind === kind) };
  }
  return { ...library, server, ask };
}

export const promptOf = (request) => request.messages.map(({ content }) => content).join("\n");
