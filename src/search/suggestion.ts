import { builtInModels } from "../inference/catalogue.js";
import type { Embedder } from "../inference/embedder.js";
import type { Store } from "../store/store.js";

const LEAST_FOREIGN_SHARE = 0.2;

/** Keywords find other languages' text by themselves; only a multilingual embedder finds it by meaning, or across languages. */
export function suggestedEmbedder({ contents }: Store, current: Embedder | undefined): string | null {
  if (!current || current.multilingual) return null;
  const all = contents.countPassages();
  const foreign = all - (contents.passagesByLanguage().get("en") ?? 0);
  if (!foreign || foreign < all * LEAST_FOREIGN_SHARE) return null;
  return builtInModels.find(({ kind, multilingual }) => kind === "embedder" && multilingual)!.name;
}
