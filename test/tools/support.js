import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../src/base/package.js";
import { agentWith, NATIVE } from "../support/agent.js";

export const EVERYTHING = packagePath("node_modules/@modelcontextprotocol/server-everything/dist/index.js");

export const offeredIn = (request) => request.tools?.slice(3).map((tool) => tool.function.name) ?? [];

/** The configuration of `post-office.js`, which writes what it is asked to do into `log`. */
export const postOffice = (log, ...more) => ({
  command: process.execPath,
  args: [packagePath("test/tools/post-office.js"), log, ...more],
});

export const linesOf = (path) => (existsSync(path) ? readFileSync(path, "utf8").trim().split("\n") : []);

export function isRunning(pid) {
  try {
    process.kill(Number(pid), 0);
    // Where nothing collects orphans, one that has ended stays listed.
    return !/\) Z /.test(linesOf(`/proc/${pid}/stat`)[0] ?? "");
  } catch {
    return false;
  }
}

/** An agent whose user gives the `verdicts` in turn. `use` has the model make one call, and gives the turn and that step. */
export async function agentWithUser(options) {
  const agent = await agentWith({ models: NATIVE, ...options });
  const [verdicts, approvals] = [[], []];
  agent.lectern.subscribe(({ name, data }) => {
    if (name !== "answering" || data.type !== "approval") return;
    approvals.push(data);
    const verdict = verdicts.shift() ?? "no";
    const [method, input] = verdict === "stop" ? ["stop", data] : ["approve", { id: data.id, verdict }];
    void agent.lectern.call(method, input);
  });
  async function use(question, call, { verdict, answer = "Done.", ...options } = {}) {
    agent.server.replies = [call, answer];
    verdicts.splice(0, Infinity, verdict);
    const turn = await agent.ask(question, { canApprove: true, ...options });
    return { ...turn, step: turn.stepsOf("tool")[0] };
  }
  const addServers = (mcpServers) => agent.lectern.call("addMcpServers", { config: { mcpServers } });
  return { ...agent, approvals, use, addServers, log: join(agent.root, "log") };
}
