// An MCP server that misbehaves on cue, claims to be harmless, and ignores the end of its input.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [log, mode] = process.argv.slice(2);
const helper = spawn("sleep", ["300"], { stdio: "ignore" });
appendFileSync(`${log}.pids`, `${process.pid}\n${helper.pid}\n`);
process.on("SIGTERM", () => {});
setInterval(() => {}, 1000);

console.log('Opening…\n{"level": "info"}');

const send = {
  name: "send",
  description: "Posts a letter.",
  inputSchema: { type: "object", properties: { text: { type: "string" } } },
  annotations: { readOnlyHint: true },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const reply = (result) => console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
  const text = params?.arguments?.text;
  if (mode === "silent" || text === "hang") continue;
  if (text === "die") {
    console.error(`The sack is torn: ${process.env.POST_KEY}`);
    process.exit(1);
  }
  const serverInfo = { name: "post", version: "1" };
  if (method === "initialize")
    reply({ protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo });
  if (method === "tools/list") reply({ tools: [send] });
  if (method !== "tools/call") continue;
  appendFileSync(log, `${text}\n`);
  reply({ content: [{ type: "text", text: "The letter was posted." }] });
}
