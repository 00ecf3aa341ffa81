import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { CLI } from "../support/library.js";
import { start } from "../support/processes.js";
import { agentWithUser, calling, linesOf, postOffice } from "./support.js";

const POST = "Post a letter about the rent";
const ASKS = "N: no] ";

test("the command line asks on a terminal, says no elsewhere, and revokes", async () => {
  const { cli, data, log, server } = await agentWithUser();
  let letters = 0;
  server.replies = ({ messages }) => (messages.at(-1).role === "tool" ? "Done." : calling("post__send", { text: `letter ${++letters}` }));
  async function onTerminal(args, ...steps) {
    const user = join(import.meta.dirname, "terminal-user.py");
    const child = start("python3", [user, JSON.stringify(steps), process.execPath, CLI, "--data", data, ...args]);
    return { screen: await text(child.stdout), code: (await child.exited)[0] };
  }
  const added = await cli(["tools", "add", "-"], { input: JSON.stringify({ mcpServers: { post: postOffice(log) } }) });
  expect(added.stdout).toContain("post__send");

  expect((await cli(["ask", POST], { input: "y\n" })).stderr).toContain("post__send was not run");
  const once = await onTerminal(["ask", POST], [ASKS, "y\r"]);
  expect(once).toMatchObject({ code: 0, screen: expect.stringMatching(/"text": "letter 2"[^]*used post__send/) });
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
