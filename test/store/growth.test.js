import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { chunkDocument } from "../../src/ingest/chunk.js";
import { searchByConcepts } from "../../src/search/ranking/common-words.js";
import { blankFile } from "../../src/store/files.js";
import { includes, partsOf } from "../../src/store/id-ranges.js";
import { unpackDocument } from "../../src/store/packed-document.js";
import { prepareContent } from "../../src/store/prepared-content.js";
import { Store } from "../../src/store/store.js";
import { unit } from "../../src/store/vector-math.js";
import { VectorScan } from "../../src/store/vector-scan.js";
import { prose, snapshotOf } from "../support/ingest.js";
import { libraryOf, tempFolder } from "../support/library.js";
import { HASHED, hashedVector, hashingOllama } from "../support/local-server.js";

const FACTS = { language: "en", chunking: "160+0" };

function open(folder = tempFolder()) {
  const store = new Store(folder);
  onTestFinished(() => store.db.close());
  return store;
}

/** A file with a passage for each text, seven to a section. */
function save({ contents, files }, path, texts, language = "en") {
  const chunks = texts.map((body) => ({ place: {}, context: "", head: "", joint: " ", body }));
  const sections = Array.from({ length: Math.ceil(texts.length / 7) }, (_, i) =>
    chunks.slice(i * 7, i * 7 + 7),
  );
  const prepared = prepareContent({ blocks: [] }, sections, { ...FACTS, language });
  const { id } = contents.save(Buffer.from(`${path} ${texts.length}`), prepared);
  files.save({ ...blankFile(path), status: texts.length % 2 ? "indexed" : "stale", contentId: id });
}

const many = (count, textOf) => Array.from({ length: count }, (_, i) => textOf(i));

test("whenever the backlog is worked off, the keyword indexes and the totals end as a fresh library's", async () => {
  const step = fc.record({
    path: fc.constantFrom("/a", "/b", "/c"),
    size: fc.constantFrom(undefined, 0, 3, 40, 600),
    catchesUp: fc.boolean(),
  });
  const apply = (store, path, size) =>
    size === undefined
      ? store.files.delete(path)
      : save(
          store,
          path,
          many(size, (i) => `w${i % 50} of${size} ${path}`),
          size > 3 ? "en" : "de",
        );
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 7 }), async (steps) => {
      const [lived, fresh] = [open(), open()];
      for (const { path, size, catchesUp } of steps) {
        apply(lived, path, size);
        if (catchesUp) await lived.keywordWriter.catchUp();
      }
      for (const [path, size] of new Map(steps.map(({ path, size }) => [path, size])))
        apply(fresh, path, size);
      await Promise.all([lived.erase(), fresh.erase()]);
      expect(snapshotOf(lived.folder)).toEqual(snapshotOf(fresh.folder));

      const { db, files, contents } = lived;
      expect(db.number("SELECT count(*) FROM passageWords_docsize")).toBe(contents.countPassages());
      expect(contents.countPassages()).toBe(db.number("SELECT count(*) FROM passages"));
      expect(contents.passagesByLanguage()).toEqual(fresh.contents.passagesByLanguage());
      expect(files.countSearchable()).toBe(db.number("SELECT count(contentId) FROM files"));
      expect(files.countByStatus()).toEqual(
        db.all("SELECT status, count(*) AS files FROM files GROUP BY status"),
      );
    }),
    { seed: 1, numRuns: 12 },
  );
});

test("a document comes back as it was, and its text is stored only once", () => {
  const { contents } = open();
  const roundTrip = (document) => {
    const prepared = prepareContent(
      document,
      chunkDocument(document, { chunkTokens: 40, chunkOverlap: 0 }),
      FACTS,
    );
    const packed = contents.packedDocument(contents.save(Buffer.of(1), prepared).id);
    expect(unpackDocument(packed)).toEqual(document);
    return packed.bytes.length;
  };
  const unit = fc.constantFrom("a", "river ", "。", "河", "😀", "\n", ". ", "\0", "\ud83d", "\ufeff");
  const text = fc.string({ unit, minLength: 1, maxLength: 80, size: "max" }).map((text) => `x${text}`);
  const block = fc.oneof(
    text.map((text) => ({ kind: "paragraph", text })),
    text.map((text) => ({ kind: "heading", level: 1, text })),
    fc
      .array(text, { maxLength: 3 })
      .map((rows) => ({ kind: "table", head: ["h"], rows: rows.map((text) => ({ text })) })),
  );
  fc.assert(
    fc.property(fc.array(block, { maxLength: 3 }), (blocks) => void roundTrip({ blocks })),
    { seed: 1 },
  );
  const noise = many(20, (i) => ({ kind: "paragraph", text: hashedVector(`${i}`).join(" ") }));
  expect(roundTrip({ blocks: noise })).toBeLessThan(200);
});

test("ranges hold the same ids however they are cut", () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(60)), fc.integer({ min: 1, max: 9 }), (marks, size) => {
      marks.sort((a, b) => a - b);
      const ranges = many(marks.length >> 1, (i) => [marks[2 * i], marks[2 * i + 1] - 1]);
      const idsOf = (ranges) => ranges.flatMap(([first, last]) => many(last - first + 1, (i) => first + i));
      expect(many(62, (id) => id).filter((id) => includes(ranges, id))).toEqual(idsOf(ranges));
      const parts = [...partsOf(ranges, size)].map(idsOf);
      expect(parts.flat()).toEqual(idsOf(ranges));
      for (const part of parts.slice(0, -1)) expect(part).toHaveLength(size);
    }),
    { seed: 1 },
  );
});

test("common words are counted from a sample, still tell hits apart, and serve where the rare ones are absent", async () => {
  const store = open();
  const { keywords, contents, files } = store;
  const [ALL, EARLY] = [48_000, 36_000];
  const textOf = (i) =>
    `${i < EARLY ? "early" : "late"} ${i % 4 ? "often" : "pad"} ${i % 400 ? "pad" : "seldom"}`;
  // Only their words are needed.
  store.db.run(
    "INSERT INTO passageWords (rowid, context, text) SELECT key + 1, '', value FROM json_each(?)",
    JSON.stringify(many(ALL, textOf)),
  );
  store.db.run("INSERT INTO sqlite_sequence VALUES ('passages', ?)", ALL);
  save(store, "/wanted", ["seldom often early pad"]);
  save(store, "/plain", ["often pad"]);

  const concept = (word) => ({ terms: [{ words: [word] }], count: keywords.count([{ words: [word] }]) });
  const [seldom, often, early] = ["seldom", "often", "early"].map(concept);
  expect(seldom.count).toBe(ALL / 400 + 1);
  expect(early.count / EARLY).toBeCloseTo(1, 1);
  const best = (concepts, ranges) =>
    searchByConcepts(keywords, "passage", concepts, 200, ranges).map(({ id }) => id);
  expect(best([often, seldom])).toHaveLength(seldom.count);
  expect(best([often, seldom], contents.passageRanges([files.get("/plain")]))).toEqual([ALL + 2]);
  const [both] = keywords.search("passage", seldom.terms, 1, undefined, { helping: concept("late").terms });
  expect(both.id).toBeGreaterThan(EARLY);
  expect(best([often, early]).filter((id) => !/early often/.test(textOf(id - 1)))).toEqual([]);
});

test("a scan that has vectors in memory follows what is added and deleted", async () => {
  await hashingOllama();
  const { lectern, docs, data } = await libraryOf(
    { "a.txt": prose("a", 20), "b.txt": prose("b", 20) },
    HASHED,
  );
  const { vectors } = open(data);
  const asked = [vectors.servingSpace(), unit(Float32Array.from(hashedVector("query"))), 10];
  const kept = new VectorScan(vectors);
  const before = await kept.nearest(...asked);
  rmSync(join(docs, "a.txt"));
  await lectern.call("sync", {});
  const after = await kept.nearest(...asked);
  expect(after).not.toEqual(before);
  expect(after).toEqual(await new VectorScan(vectors).nearest(...asked));
});

test("removing gives the disk its room back", async () => {
  const store = open();
  const bytesAtRest = () => store.erase().then(() => statSync(join(store.folder, "library.sqlite")).size);
  save(store, "/kept", ["A note."]);
  const before = await bytesAtRest();
  save(
    store,
    "/large",
    many(1500, (i) => prose(i)),
  );
  const grown = (await bytesAtRest()) - before;
  store.files.delete("/large");
  expect((await bytesAtRest()) - before).toBeLessThan(grown / 4);
});
