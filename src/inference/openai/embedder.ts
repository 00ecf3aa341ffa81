import { LecternError } from "../../base/errors.js";
import type { SettingsFile } from "../../settings/settings-file.js";
import { servedEmbedderTraits } from "../catalogue.js";
import { requireConsent } from "../consent.js";
import type { Embedder, TextRole } from "../embedder.js";
import { connect, OPENAI_PREFIX, openaiRemote, openaiUrl } from "./client.js";

const TIMEOUT_MS = 120_000;

export function openaiEmbedder(name: string, settings: SettingsFile, closing: AbortSignal): Embedder {
  const model = name.slice(OPENAI_PREFIX.length);
  const { multilingual, queryPrefix, passagePrefix } = servedEmbedderTraits(model);

  async function embed(texts: string[], role: TextRole): Promise<Float32Array[]> {
    const url = openaiUrl(settings.current);
    requireConsent(settings.current, openaiRemote(url, model));
    const { client, withoutKey } = await connect(url);
    const input = texts.map((text) => (role === "query" ? queryPrefix : passagePrefix) + text);
    try {
      const { data } = await client.embeddings.create(
        { model, input, encoding_format: "float" },
        { signal: closing, timeout: TIMEOUT_MS },
      );
      if (data.length !== texts.length) throw new Error(`${data.length} vectors for ${texts.length} texts`);
      return data.sort((a, b) => a.index - b.index).map(({ embedding }) => Float32Array.from(embedding));
    } catch (error) {
      const { message } = withoutKey(error);
      throw new LecternError("unavailable", `${url} cannot embed with ${model} (${message}).`);
    }
  }

  return {
    name,
    multilingual,
    batchSize: 16,
    lanes: 2,
    embed,
    // There is no digest to be had, so the server and the vectors' width stand for it.
    async prepare() {
      const [probe] = await embed(["Lectern"], "passage");
      return JSON.stringify([name, settings.current.openaiUrl, probe!.length, queryPrefix, passagePrefix]);
    },
  };
}
