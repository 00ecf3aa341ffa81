import type { Core } from "./core.js";

/** The chats and research that drew on these files or folders, and how many traces hold their words. */
export function quotationsOf({ agent, desk }: Core, paths: string[]) {
  const [asked, researched] = [agent.quotations.of(paths), desk.quotations.of(paths)];
  return { chats: asked.chats, research: researched.research, traces: asked.traces + researched.traces };
}

/** Erases their words from all of those, and says which they were. */
export function clearQuotations(core: Core, paths: string[]) {
  const quoting = quotationsOf(core, paths);
  core.agent.quotations.clear(paths);
  core.desk.quotations.clear(paths);
  core.events.emit("researchChanged", null);
  return quoting;
}
