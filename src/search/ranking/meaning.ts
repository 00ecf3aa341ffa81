import { LecternError } from "../../base/errors.js";
import type { Models } from "../../inference/models.js";
import type { Store } from "../../store/store.js";
import type { VectorIndex } from "../../store/vector-index.js";
import { cosine, signed, unit } from "../../store/vector-math.js";
import type { Plan } from "./plan.js";

export interface Meaning {
  /** The passages nearest to the question. */
  ids: number[];
  via: "chroma" | "scan";
  /** 1 where the embedder knows the question's language. */
  weight: number;
  /** For those of the passages that have a vector. */
  cosinesOf: (ids: number[]) => Map<number, number>;
}

const DEPTH = 40;
/** An English model still makes something of the names and shared roots in these. */
const NEAR_ENGLISH = ["de", "fr", "es", "pt", "it", "nl", "sv"];
const NEAR_ENGLISH_WEIGHT = 0.4;

/** Searches by vector. Undefined where there are none, or where the embedder would make nothing of the question. */
export async function searchByMeaning(
  { store, models, vectorIndex }: { store: Store; models: Models; vectorIndex: VectorIndex },
  plan: Plan,
  depth: number,
): Promise<Meaning | undefined> {
  const { query, ranges, sources } = plan;
  const space = store.vectors.servingSpace();
  const embedder = space && models.embedder(space.embedder);
  if (!embedder) return undefined;
  const weight =
    embedder.multilingual || query.language === "en"
      ? 1
      : NEAR_ENGLISH.includes(query.language)
        ? NEAR_ENGLISH_WEIGHT
        : 0;
  if (!weight) return undefined;

  const [[embedded]] = await Promise.all([
    embedder.embed([query.question], "query"),
    ranges ? undefined : vectorIndex.warm(space),
  ]);
  // A server's model can change under its name. Having just embedded, a built-in one has nothing to download here.
  if ((await embedder.prepare()) !== space.fingerprint)
    throw new LecternError(
      "unavailable",
      `The model ${embedder.name} has changed since the library was embedded. Sync to catch up.`,
    );
  const vector = unit(embedded!);
  const { ids, via } = await vectorIndex.nearest(space, vector, Math.max(DEPTH, depth), ranges);
  if (sources.meant.length && plan.files?.size !== 1) {
    const meant = store.contents.passageRanges(sources.meant);
    ids.push(...(await vectorIndex.nearest(space, vector, DEPTH / 2, meant)).ids);
  }
  const cosinesOf = (ids: number[]) =>
    new Map(
      store.vectors
        .ofPassages(
          space,
          ids.map((id) => [id, id]),
        )
        .map((row) => [row.id, cosine(vector, signed(row.vector))]),
    );
  return { ids, via, weight, cosinesOf };
}
