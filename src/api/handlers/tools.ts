import * as z from "zod";
import { configSchema } from "../../agent/tools/mcp/config.js";
import { listSkills } from "../../agent/tools/skills.js";
import { parseJson } from "../../base/json-file.js";
import { validate } from "../../base/validate.js";
import type { Core } from "../core.js";
import { handler } from "../handler.js";

const server = z.object({ name: z.string() });

/** Tries the servers of these names, or all, and gives the whole list. */
async function tried({ agent: { mcpServers }, runs }: Core, names?: string[]) {
  await runs.track(undefined, (signal) =>
    mcpServers.refresh(signal, (name) => names?.includes(name) ?? true),
  );
  return mcpServers.list();
}

export const toolHandlers = {
  /** Answers an `approval` event. */
  approve: handler(
    z.object({ id: z.string(), verdict: z.enum(["once", "always", "no"]) }),
    ({ id, verdict }, { approvals }) => {
      approvals.answer(id, verdict);
      return null;
    },
  ),

  /** With their tools as last listed. `refresh` starts those that are on, and asks them again. */
  mcpServers: handler(z.object({ refresh: z.boolean().optional() }), ({ refresh }, core) =>
    refresh ? tried(core) : core.agent.mcpServers.list(),
  ),

  /** `config` is the usual `{"mcpServers": {…}}`, or that as text. Each is started, to list its tools. */
  addMcpServers: handler(z.object({ config: z.unknown() }), async ({ config }, core) => {
    const given = typeof config === "string" ? parseJson(config.trim()) : config;
    const { mcpServers } = validate(configSchema, given, 'This is not the usual {"mcpServers": {…}}');
    await core.agent.mcpServers.change(mcpServers);
    return tried(core, Object.keys(mcpServers));
  }),

  switchMcpServer: handler(server.extend({ enabled: z.boolean() }), async ({ name, enabled }, core) => {
    const { mcpServers } = core.agent;
    await mcpServers.change({ [name]: { ...mcpServers.configOf(name), disabled: !enabled } });
    return tried(core, [name]);
  }),

  /** What was always allowed of it is forgotten. */
  removeMcpServer: handler(server, async ({ name }, { agent: { mcpServers } }) => {
    mcpServers.configOf(name);
    await mcpServers.change({ [name]: null });
    return mcpServers.list();
  }),

  /** Takes back "always" from a tool, from a server's tools or, with no name, from all. */
  revokeAlways: handler(server.partial(), ({ name }, { agent: { mcpServers } }) => {
    mcpServers.revoke(name);
    return mcpServers.list();
  }),

  skills: handler(z.object({}), (_, { store, settings }) => listSkills(store.folder, settings.current)),
};
