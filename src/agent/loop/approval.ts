import { randomUUID } from "node:crypto";
import type { ToolCall } from "../../inference/chat/chat-model.js";
import type { Permission } from "../../traces/trace.js";

/** What a tool that does more than read the library says about itself. */
export interface Outside {
  /** The MCP server that it belongs to, and that server's command or address. */
  server?: { name: string; target: string };
  /** Without it, every call is asked about. */
  always?: { isGranted(): boolean; grant(): void };
}

/** A call that waits for the user. */
export interface Approval {
  id: string;
  tool: string;
  server?: Outside["server"];
  arguments: unknown;
  /** The arguments as JSON, in which no character is invisible or reorders the others. */
  shown: string;
  /** Whether "always" is among the answers. */
  offersAlways: boolean;
}

export type Verdict = "once" | "always" | "no";

/** Puts a call to the user. Undefined if no answer came. */
export type Approver = (approval: Approval) => Promise<Verdict | undefined>;

const INVISIBLE = /(?![\n ])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;

const escaped = (character: string) =>
  character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** The one gate for calls that reach outside. Nothing that a model, a document or a server writes can open it. */
export async function permissionFor(
  { name, arguments: given }: ToolCall,
  { server, always }: Outside,
  approver: Approver | undefined,
): Promise<Permission> {
  if (always?.isGranted()) return "always";
  const verdict = await approver?.({
    id: randomUUID(),
    tool: name,
    server,
    arguments: given,
    shown: JSON.stringify(given, null, 2).replace(INVISIBLE, escaped),
    offersAlways: always !== undefined,
  });
  if (verdict !== "always") return verdict ?? "unasked";
  always?.grant();
  return always ? "always" : "once";
}
