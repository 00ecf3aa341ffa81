import { createHash } from "node:crypto";
import { join } from "node:path";
import type { CallToolResult } from "@modelcontextprotocol/client";
import * as z from "zod";
import { LecternError, messageOf } from "../../../base/errors.js";
import { JsonFile } from "../../../base/json-file.js";
import type { SettingsFile } from "../../../settings/settings-file.js";
import { clipped } from "../../loop/budget.js";
import { type Tool, tool } from "../../loop/tool.js";
import { configSchema, identityOf, secretsHidden, type ServerConfig, targetOf } from "./config.js";
import { Connections } from "./connections.js";

const DESCRIPTION_TOKENS = 150;
/** A server that could not be listed holds up no other question for this long. */
const RETRY_MS = 10 * 60_000;
const LONGEST_NAME = 64;

const knownSchema = z.object({
  tools: z
    .array(
      z.object({ name: z.string(), description: z.string(), parameters: z.record(z.string(), z.unknown()) }),
    )
    .optional(),
  /** The names of the tools that the user always allows. */
  always: z.array(z.string()).default([]),
  failure: z.object({ message: z.string(), at: z.number() }).optional(),
});
type Known = z.infer<typeof knownSchema>;

/** A server as the user sees it. It holds no secret. */
export interface McpServer {
  name: string;
  /** Its command, or its address. */
  target: string;
  enabled: boolean;
  /** By the names that a model calls them. */
  tools: { name: string; description: string; always: boolean }[];
  /** Why it could not be listed. */
  failure?: string;
}

/** Model servers take only these characters. A name that had to change gets a hash, to stay its own. */
function fullName(server: string, name: string): string {
  const given = `${server}__${name}`;
  const safe = given.replace(/[^\w-]+/g, "_");
  if (safe === given && safe.length <= LONGEST_NAME && !server.includes("__")) return safe;
  return `${safe.slice(0, LONGEST_NAME - 7)}_${createHash("sha256").update(`${server}\n${name}`).digest("hex").slice(0, 6)}`;
}

function textOf({ content, structuredContent }: CallToolResult): string {
  const texts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource_link") return `${part.name}: ${part.uri}`;
    return part.type === "resource" && "text" in part.resource
      ? part.resource.text
      : `(${part.type} left out)`;
  });
  return texts.join("\n") || JSON.stringify(structuredContent ?? "It gave nothing.");
}

/**
 * A library's MCP servers. What each offers is remembered, so a server runs only to be listed and for an allowed call.
 * That and every "always" are kept by the server's identity: another server under the same name inherits nothing.
 */
export class McpServers {
  private readonly config: JsonFile<typeof configSchema>;
  private readonly known: JsonFile<z.ZodRecord<z.ZodString, typeof knownSchema>>;
  private readonly connections = new Connections();

  constructor(
    folder: string,
    private readonly settings: SettingsFile,
  ) {
    this.config = new JsonFile(join(folder, "mcp.json"), configSchema, { mcpServers: {} });
    this.known = new JsonFile(join(folder, "mcp-tools.json"), z.record(z.string(), knownSchema), {});
  }

  list(): McpServer[] {
    return Object.entries(this.configs).map(([name, config]) => {
      const { tools = [], always, failure } = this.knownOf(config);
      return {
        name,
        target: targetOf(config),
        enabled: !config.disabled,
        tools: tools.map((own) => ({
          name: fullName(name, own.name),
          description: own.description,
          always: always.includes(own.name),
        })),
        failure: failure?.message,
      };
    });
  }

  /** Adds servers, or replaces those of the same names. Null removes one. */
  async change(changes: Record<string, ServerConfig | null>): Promise<void> {
    const file = this.config.read();
    const kept = Object.entries({ ...file.mcpServers, ...changes }).filter(
      (entry): entry is [string, ServerConfig] => entry[1] !== null,
    );
    this.config.write({ ...file, mcpServers: Object.fromEntries(kept) });
    const ids = kept.map(([, config]) => identityOf(config));
    this.known.write(
      Object.fromEntries(Object.entries(this.known.read()).filter(([id]) => ids.includes(id))),
    );
    await this.connections.keepOnly(this.enabled.map(([, config]) => identityOf(config)));
  }

  configOf(name: string): ServerConfig {
    if (Object.hasOwn(this.configs, name)) return this.configs[name]!;
    throw new LecternError("not-found", `There is no MCP server called ${name}. "lectern tools" lists them.`);
  }

  /** Asks the servers that are on, or those of them that `isMeant`, what tools they have. */
  async refresh(
    signal: AbortSignal,
    isMeant: (name: string, known: Known) => boolean = () => true,
  ): Promise<void> {
    const limits = { seconds: this.settings.current.toolTimeout, signal };
    const listOne = async (config: ServerConfig) => {
      try {
        const listed = await this.connections.use(config, limits, (client, options) =>
          client.listTools(undefined, options),
        );
        const hide = secretsHidden(config);
        const tools = listed.tools.map(({ name, description = "", inputSchema }) => ({
          name,
          description: clipped(hide(description).replace(/\s+/g, " ").trim(), DESCRIPTION_TOKENS),
          parameters: inputSchema,
        }));
        this.learn(config, { tools, failure: undefined });
      } catch (error) {
        signal.throwIfAborted();
        this.learn(config, { failure: { message: messageOf(error), at: Date.now() } });
      }
    };
    const meant = this.enabled.filter(([name, config]) => isMeant(name, this.knownOf(config)));
    await Promise.all(meant.map(([, config]) => listOne(config)));
  }

  /** The tools of the servers that are on, and why some server has none. A tool's own hints are never read. */
  async tools(signal: AbortSignal): Promise<{ tools: Tool[]; notices: string[] }> {
    await this.refresh(
      signal,
      (_, { tools, failure }) => !tools && Date.now() - (failure?.at ?? 0) > RETRY_MS,
    );
    const servers = this.enabled.map(([name, config]) => ({ name, config, ...this.knownOf(config) }));
    return {
      tools: servers.flatMap(({ name, config, tools = [] }) =>
        tools.map((own) => this.toolOf(name, config, own, signal)),
      ),
      notices: servers.flatMap(({ name, tools, failure }) =>
        !tools && failure ? `The MCP server ${name} cannot be used: ${failure.message}` : [],
      ),
    };
  }

  /** Takes back "always" from a tool, from a server's tools or, with no name, from all. */
  revoke(meant?: string): void {
    let isFound = !meant;
    for (const [server, config] of Object.entries(this.configs)) {
      const isMeant = (name: string) => !meant || meant === server || meant === fullName(server, name);
      const { tools = [], always } = this.knownOf(config);
      isFound ||= meant === server || tools.some(({ name }) => isMeant(name));
      this.learn(config, { always: always.filter((name) => !isMeant(name)) });
    }
    if (!isFound)
      throw new LecternError(
        "not-found",
        `There is no tool or MCP server called ${meant}. "lectern tools" lists them.`,
      );
  }

  close(): Promise<void> {
    return this.connections.keepOnly([]);
  }

  private toolOf(
    server: string,
    config: ServerConfig,
    own: NonNullable<Known["tools"]>[number],
    signal: AbortSignal,
  ): Tool {
    const { name } = own;
    return tool({
      ...own,
      name: fullName(server, name),
      reach: {
        server: { name: server, target: targetOf(config) },
        always: {
          isGranted: () => this.knownOf(config).always.includes(name),
          grant: () => this.learn(config, { always: [...this.knownOf(config).always, name] }),
        },
      },
      // The server checks its own arguments.
      input: z.looseObject({}),
      run: async (input) => {
        if (!this.enabled.some(([, other]) => identityOf(other) === identityOf(config)))
          throw new Error(`${server} has been turned off or changed.`);
        const limits = { seconds: this.settings.current.toolTimeout, signal };
        const result = await this.connections.use(config, limits, (client, options) =>
          client.callTool({ name, arguments: input }, options),
        );
        const text = secretsHidden(config)(textOf(result));
        if (result.isError) throw new Error(text);
        return { text };
      },
    });
  }

  private get configs(): Record<string, ServerConfig> {
    return this.config.read().mcpServers;
  }

  private get enabled(): [string, ServerConfig][] {
    return Object.entries(this.configs).filter(([, { disabled }]) => !disabled);
  }

  private knownOf(config: ServerConfig): Known {
    return this.known.read()[identityOf(config)] ?? { always: [] };
  }

  private learn(config: ServerConfig, change: Partial<Known>): void {
    this.known.write({ ...this.known.read(), [identityOf(config)]: { ...this.knownOf(config), ...change } });
  }
}
