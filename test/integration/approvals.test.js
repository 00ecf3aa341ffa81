import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { CLI } from "../support/library.js";
import { start, startCli } from "../support/processes.js";
import { calling } from "../support/scripted-server.js";
import { agentWithUser, linesOf, postOffice } from "../tools/support.js";

const POST = "Post a letter about the rent";
const ASKS = "N: no] ";

test("the command line asks on a terminal, says no elsewhere, and revokes", async () => {
  const { cli, data, log, server } = await agentWithUser();
  let letters = 0;
  server.replies = ({ messages }) =>
    messages.at(-1).role === "tool" ? "Done." : calling("post__send", { text: `letter ${++letters}` });
  async function onTerminal(args, ...steps) {
    const user = join(import.meta.dirname, "../support/terminal-user.py");
    const child = start("python3", [
      user,
      JSON.stringify(steps),
      process.execPath,
      CLI,
      "--data",
      data,
      ...args,
    ]);
    return { screen: await text(child.stdout), code: (await child.exited)[0] };
  }
  const added = await cli(["tools", "add", "-"], {
    input: JSON.stringify({ mcpServers: { post: postOffice(log) } }),
  });
  expect(added.stdout).toContain("post__send");

  expect((await cli(["ask", POST], { input: "y\n" })).stderr).toContain("post__send was not run");
  const allowed = await onTerminal(["ask", POST], [ASKS, "y\r"]);
  expect(allowed).toMatchObject({
    code: 0,
    screen: expect.stringMatching(/"text": "letter 2"[^]*used post__send/),
  });
  expect((await onTerminal(["ask", POST], [ASKS, "\x03"])).code).toBe(130);

  const chat = await onTerminal(
    ["chat"],
    ["> ", `${POST}\r`],
    [ASKS, "\r"],
    ["you said no", `${POST}\r`],
    [ASKS, "\x03"],
    ["stopped", `${POST}\r`],
    [ASKS, "a\r"],
    ["used post__send", "\x04"],
  );
  expect(chat.code).toBe(0);
  expect(linesOf(log)).toEqual(["letter 2", `letter ${letters}`]);

  expect((await cli(["tools"])).stdout).toContain("post__send (always allowed)");
  expect((await cli(["tools", "revoke", "post"])).stdout).not.toContain("always");
});

test("a program approves over HTTP, and one that does not offer to is answered no", async () => {
  const { data, log, server } = await agentWithUser();
  const [line] = await once(
    createInterface(startCli(data, ["serve", "--port", "0", "--json"]).stdout),
    "line",
  );
  const { origin, token } = JSON.parse(line);
  const headers = { authorization: `Bearer ${token}` };
  const call = async (name, input) =>
    (await fetch(`${origin}/api/${name}`, { method: "POST", headers, body: JSON.stringify(input) })).json();
  await call("addMcpServers", { config: { mcpServers: { post: postOffice(log) } } });
  server.replies = ["unasked", "approved"].flatMap((text) => [calling("post__send", { text }), "Done."]);
  await call("ask", { question: POST, runId: "a" });

  const events = Readable.fromWeb((await fetch(`${origin}/api/events`, { headers })).body);
  const asking = call("ask", { question: POST, runId: "b", canApprove: true });
  for await (const line of createInterface(events)) {
    if (!line.includes('"type":"approval"')) continue;
    await call("approve", { id: JSON.parse(line.slice("data: ".length)).data.id, verdict: "once" });
    break;
  }
  events.destroy();
  expect(await asking).toMatchObject({ tools: ["post__send"] });
  expect(linesOf(log)).toEqual(["approved"]);
});
