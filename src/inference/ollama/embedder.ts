import { withDeadline } from "../../base/async.js";
import { messageOf } from "../../base/errors.js";
import type { SettingsFile } from "../../settings/settings-file.js";
import { servedEmbedderTraits } from "../catalogue.js";
import { cloudOrigin, remoteOrigin, requireConsent } from "../consent.js";
import { type Embedder, SERVED, servingFault, type TextRole } from "../embedder.js";
import { ollamaClient, ollamaUrl } from "./client.js";

export const OLLAMA_PREFIX = "ollama:";

export function ollamaEmbedder(name: string, settings: SettingsFile, closing: AbortSignal): Embedder {
  const model = name.slice(OLLAMA_PREFIX.length);
  const { multilingual, queryPrefix, passagePrefix } = servedEmbedderTraits(model);
  const client = (role: TextRole) => {
    requireConsent(settings.current, remoteOrigin(ollamaUrl()) ?? cloudOrigin(model));
    return ollamaClient(withDeadline(closing, SERVED.timeoutMs[role]));
  };
  const unavailable = (error: unknown) =>
    servingFault(
      `Ollama at ${ollamaUrl()} cannot embed with ${model} (${messageOf(error)}).`,
      (error as { status_code?: number }).status_code,
    );

  /** Ollama would cut an overlong text in silence. Told not to, it fails the batch, and the text goes in halves. */
  async function embedWhole(texts: string[], role: TextRole): Promise<Float32Array[]> {
    try {
      const input = texts.map((text) => (role === "query" ? queryPrefix : passagePrefix) + text);
      const { embeddings } = await (await client(role)).embed({ model, input, truncate: false });
      return embeddings.map((vector) => Float32Array.from(vector));
    } catch (error) {
      if (!/context length/.test(messageOf(error))) throw unavailable(error);
      if (texts.length > 1) return (await Promise.all(texts.map((text) => embedWhole([text], role)))).flat();
      const characters = [...texts[0]!];
      if (characters.length < 2) throw unavailable(error);
      const halves = [characters.splice(0, characters.length / 2).join(""), characters.join("")];
      const [first, second] = await embedWhole(halves, role);
      return [first!.map((value, i) => (value + second![i]!) / 2)];
    }
  }

  return {
    name,
    multilingual,
    batchSize: 8,
    lanes: SERVED.lanes,
    mostLanes: SERVED.mostLanes,
    async prepare() {
      try {
        const { models } = await (await client("query")).list();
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
    embed: embedWhole,
  };
}
