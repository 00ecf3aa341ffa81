import { LecternError, messageOf } from "../../base/errors.js";
import type { SettingsFile } from "../../settings/settings-file.js";
import { servedEmbedderTraits } from "../catalogue.js";
import { cloudOrigin, remoteOrigin, requireConsent } from "../consent.js";
import type { Embedder } from "../embedder.js";
import { ollamaClient, ollamaUrl } from "./client.js";

export const OLLAMA_PREFIX = "ollama:";
const TIMEOUT_MS = 120_000;

export function ollamaEmbedder(name: string, settings: SettingsFile, closing: AbortSignal): Embedder {
  const model = name.slice(OLLAMA_PREFIX.length);
  const { multilingual, queryPrefix, passagePrefix } = servedEmbedderTraits(model);
  const client = () => {
    requireConsent(settings.current, remoteOrigin(ollamaUrl()) ?? cloudOrigin(model));
    return ollamaClient(AbortSignal.any([closing, AbortSignal.timeout(TIMEOUT_MS)]));
  };
  const unavailable = (error: unknown) =>
    new LecternError(
      "unavailable",
      `Ollama at ${ollamaUrl()} cannot embed with ${model} (${messageOf(error)}).`,
    );

  /** Ollama would cut an overlong text in silence. Told not to, it fails the batch, and the text goes in halves. */
  async function embedWhole(texts: string[], prefix: string): Promise<Float32Array[]> {
    try {
      const input = texts.map((text) => prefix + text);
      const { embeddings } = await (await client()).embed({ model, input, truncate: false });
      return embeddings.map((vector) => Float32Array.from(vector));
    } catch (error) {
      if (!/context length/.test(messageOf(error))) throw unavailable(error);
      if (texts.length > 1)
        return (await Promise.all(texts.map((text) => embedWhole([text], prefix)))).flat();
      const characters = [...texts[0]!];
      if (characters.length < 2) throw unavailable(error);
      const halves = [characters.splice(0, characters.length / 2).join(""), characters.join("")];
      const [first, second] = await embedWhole(halves, prefix);
      return [first!.map((value, i) => (value + second![i]!) / 2)];
    }
  }

  return {
    name,
    multilingual,
    batchSize: 8,
    // Ollama embeds one text at a time; a second call only hides the round trip.
    lanes: 2,
    async prepare() {
      try {
        const { models } = await (await client()).list();
        const installed = models.find(({ name }) =>
          [model, `${model}:latest`].some((tag) => tag.toLowerCase() === name.toLowerCase()),
        );
        if (!installed) throw new Error(`it is not installed: run "ollama pull ${model}"`);
        if ("remote_host" in installed) throw new Error("it runs in Ollama's cloud, and documents stay here");
        return JSON.stringify([name, installed.digest, queryPrefix, passagePrefix]);
      } catch (error) {
        throw unavailable(error);
      }
    },
    embed: (texts, role) => embedWhole(texts, role === "query" ? queryPrefix : passagePrefix),
  };
}
