import type { OpenAI } from "openai";
import { LecternError, messageOf } from "../../base/errors.js";
import type { Settings } from "../../settings/settings.js";
import { cloudOrigin, remoteOrigin } from "../consent.js";
import { keyFor } from "./key.js";

export const OPENAI_PREFIX = "openai:";

export function openaiUrl({ openaiUrl }: Settings): string {
  if (openaiUrl) return openaiUrl;
  throw new LecternError(
    "invalid",
    'No OpenAI-compatible server is set. Set one with "lectern config openaiUrl URL", or in Settings.',
  );
}

/** Where text for this model goes, if that is not this machine. */
export const openaiRemote = (url: string, model: string): string | undefined =>
  remoteOrigin(url) ?? cloudOrigin(model);

interface Connection {
  client: OpenAI;
  /** Servers echo a wrong key, so no error of theirs may be passed on but through this. */
  withoutKey: (error: unknown) => Error;
}

export async function connect(url: string): Promise<Connection> {
  const [{ OpenAI }, key] = await Promise.all([import("openai"), keyFor(url)]);
  const proxying = remoteOrigin(url) ? await import("undici") : undefined;
  const client = new OpenAI({
    baseURL: url,
    apiKey: key ?? "none",
    organization: null,
    project: null,
    maxRetries: 0,
    logLevel: "off",
    fetch: proxying?.fetch as typeof fetch | undefined,
    // A redirect could lead to a server that the user has not agreed to. "error" would not do: see `ollamaClient`.
    fetchOptions: { redirect: "manual", dispatcher: proxying && new proxying.EnvHttpProxyAgent() } as object,
  });
  const withoutKey = (error: unknown) => {
    if (error instanceof OpenAI.AuthenticationError)
      return new Error("the key is missing or wrong: give it in Settings or in LECTERN_API_KEY");
    return new Error(key ? messageOf(error).replaceAll(key, "[key]") : messageOf(error));
  };
  return { client, withoutKey };
}
