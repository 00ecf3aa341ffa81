import type { SettingsFile } from "../../settings/settings-file.js";
import { servedEmbedderTraits } from "../catalogue.js";
import { requireConsent } from "../consent.js";
import { type Embedder, SERVED, servingFault, type TextRole } from "../embedder.js";
import { connect, OPENAI_PREFIX, openaiRemote, openaiUrl } from "./client.js";

/** A hosted server limits the rate, and the client waits as long as it is told to. */
const RETRIES = { query: 0, passage: 2 };

export function openaiEmbedder(name: string, settings: SettingsFile, closing: AbortSignal): Embedder {
  const model = name.slice(OPENAI_PREFIX.length);
  const { multilingual, queryPrefix, passagePrefix } = servedEmbedderTraits(model);
  // Each new connection to a distant server would cost a handshake.
  let kept: { url: string; connection: ReturnType<typeof connect> } | undefined;

  async function embed(texts: string[], role: TextRole): Promise<Float32Array[]> {
    const url = openaiUrl(settings.current);
    requireConsent(settings.current, openaiRemote(url, model));
    if (kept?.url !== url) kept = { url, connection: connect(url) };
    const { client, withoutKey } = await kept.connection;
    const input = texts.map((text) => (role === "query" ? queryPrefix : passagePrefix) + text);
    try {
      const { data } = await client.embeddings.create(
        { model, input, encoding_format: "float" },
        // The client leaves a listener on the signal that it is given.
        { signal: AbortSignal.any([closing]), timeout: SERVED.timeoutMs[role], maxRetries: RETRIES[role] },
      );
      if (data.length !== texts.length) throw new Error(`${data.length} vectors for ${texts.length} texts`);
      return data.sort((a, b) => a.index - b.index).map(({ embedding }) => Float32Array.from(embedding));
    } catch (error) {
      const { message } = withoutKey(error);
      throw servingFault(
        `${url} cannot embed with ${model} (${message}).`,
        (error as { status?: number }).status,
      );
    }
  }

  return {
    name,
    multilingual,
    batchSize: 16,
    lanes: SERVED.lanes,
    mostLanes: SERVED.mostLanes,
    embed,
    // There is no digest to be had, so the server and the vectors' width stand for it.
    async prepare() {
      const [probe] = await embed(["Lectern"], "query");
      return JSON.stringify([name, settings.current.openaiUrl, probe!.length, queryPrefix, passagePrefix]);
    },
  };
}
