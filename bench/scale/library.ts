import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import { Core } from "../../src/api/core.js";
import { nodeHost } from "../../src/base/processes/node-host.js";
import { languageOf } from "../../src/base/text/language.js";
import type { Embedder } from "../../src/inference/embedder.js";
import { chunkingName } from "../../src/ingest/chunk.js";
import { embedMissing } from "../../src/ingest/embed.js";
import { settingsSchema } from "../../src/settings/settings.js";
import { blankFile } from "../../src/store/files.js";
import { textInContext } from "../../src/store/passage.js";
import { type PreparedContent, prepareContent } from "../../src/store/prepared-content.js";
import type { Store } from "../../src/store/store.js";
import type { Space } from "../../src/store/vectors.js";
import { bytesIn } from "../processes.js";
import type { Generator } from "./generator.js";

/** Where the generated files would be. They are never written. */
export const ROOT = join("/", "generated");
/** For files that are added only to be timed. */
export const EXTRA = join(ROOT, "extra");
const LOAD_PASSAGES = 5000;

/** Ten shelves take turns, so that one shelf's passages lie all over the library. */
export const pathOf = (number: number): string =>
  join(ROOT, `${number % 10}`, `${Math.floor(number / 1000)}`, `${number}.txt`);

/** Documents as the workers would hand them to the core. */
export interface Load {
  files: { path: string; content: PreparedContent }[];
  vectors: Map<string, Float32Array>;
  passages: number;
}

/**
 * Brings a library up to `size` passages, from wherever an earlier run left it. Returns the bytes that it took when
 * it was new: measuring adds and removes files, and Chroma keeps their room.
 */
export async function grow(
  folder: string,
  size: number,
  generator: Generator,
  space: Space,
): Promise<number> {
  const core = new Core(folder, nodeHost);
  const { store, vectorIndex, indexer } = core;
  try {
    if (store.files.hasWithin(EXTRA)) await indexer.remove([EXTRA]);
    await finishLastLoad(store, generator, space);
    for (let have; (have = store.contents.countPassages()) < size;) {
      console.error(`Building: ${have} of ${size} passages`);
      const load = loadOf(generator, store.files.countSearchable(), Math.min(LOAD_PASSAGES, size - have));
      await write(store, load, space);
      await vectorIndex.catchUp();
    }
    await store.erase();
    await vectorIndex.connect();
    const { vectorIndexReason } = vectorIndex.status;
    if (vectorIndexReason) throw new Error(vectorIndexReason);
  } finally {
    await core.close();
  }
  const record = join(folder, "bytes.txt");
  if (!existsSync(record)) writeFileSync(record, String(bytesIn(folder)));
  return Number(readFileSync(record, "utf8"));
}

/** A run may have been stopped between writing some files and embedding them. */
async function finishLastLoad(store: Store, generator: Generator, space: Space): Promise<void> {
  const [first] = store.vectors.unembedded(store.vectors.openSpace(space.fingerprint, space.embedder), 1);
  if (!first) return;
  const [path] = store.files.pathsOf(store.contents.passages([first.id])[0]!.contentId);
  const load = loadOf(generator, Number(parse(path!).name), 2 * LOAD_PASSAGES);
  await write(store, { ...load, files: [] }, space);
}

/** At least this many passages, in the documents from `first` on. */
export function loadOf(generator: Generator, first: number, passages: number, place = pathOf): Load {
  const load: Load = { files: [], vectors: new Map(), passages: 0 };
  const chunking = chunkingName(settingsSchema.parse({}));
  for (let number = first; load.passages < passages; number++) {
    const { document, sections, vectors } = generator.document(number);
    const chunks = sections.flat();
    const language = languageOf(chunks[chunks.length >> 1]!.body);
    load.files.push({
      path: place(number),
      content: prepareContent(document, sections, { language, chunking }),
    });
    chunks.forEach((chunk, i) => load.vectors.set(textInContext(chunk), vectors[i]!));
    load.passages += chunks.length;
  }
  return load;
}

/** Commits each file as the indexer does, then has its embedding loop take the generated vectors. */
export async function write(store: Store, load: Load, { embedder: name, fingerprint }: Space): Promise<void> {
  const { db, sources, contents, files, keywordWriter, vectors } = store;
  sources.set(ROOT, "folder");
  for (const { path, content } of load.files) {
    db.transaction(() => {
      const { id } = contents.save(createHash("sha256").update(path).digest(), content);
      const facts = { size: content.packed.length, modified: Date.now() };
      files.save({ ...blankFile(path), ...facts, status: "indexed", settled: 1, contentId: id });
    });
    await keywordWriter.catchUp();
    await breathe();
  }
  const embedder: Embedder = {
    name,
    multilingual: false,
    batchSize: 8,
    lanes: 4,
    prepare: () => Promise.resolve(fingerprint),
    embed: async (texts) => {
      await breathe();
      return texts.map((text) => load.vectors.get(text)!);
    },
  };
  const nothing = () => {};
  await embedMissing({
    vectors,
    embedder,
    fingerprint,
    progress: nothing,
    onSaved: nothing,
    shouldStop: () => false,
  });
}
