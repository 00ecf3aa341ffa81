import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesWith, prose, snapshotOf, tracesOf, withStore } from "../support/ingest.js";
import { libraryOf, writeFiles } from "../support/library.js";
import { HASHED, hashingOllama } from "../support/local-server.js";

// The keyword index stores a word without the start that it shares with the one before, so their ends are sought.
const SECRETS = ["qzxvwkjq", "密钥", "ffbbyyqq"];

const ways = {
  removed: (lectern, docs) => lectern.call("remove", { paths: [join(docs, "zzffbbyyqq.txt")] }),
  deleted(lectern, docs) {
    rmSync(join(docs, "zzffbbyyqq.txt"));
    return lectern.call("sync", {});
  },
};

// A few passages are erased in place, and many by rewriting the indexes.
test.each([
  ["removed", 2],
  ["deleted", 150],
])(
  "a document that is %s, of %i paragraphs, leaves no trace in the open library's files",
  async (way, size) => {
    await hashingOllama();
    const secret = `${prose("zzqzxvwkjq", size)}\n\n保险柜的密钥在这里。`;
    const files = {
      "before.txt": prose("before", 60),
      "zzffbbyyqq.txt": secret,
      "~after.txt": prose("after", 60),
    };
    const { lectern, docs, data } = await libraryOf(files, HASHED);
    const stored = withStore(data, ({ db }) => [
      db.column("SELECT vector FROM vectors JOIN passages USING (hash) WHERE body LIKE '%qzxv%'")[0],
      db
        .column("SELECT document FROM documents JOIN files USING (contentId) WHERE path LIKE '%ffbb%'")[0]
        .subarray(0, 80),
    ]);
    // The name of a file that is still in its folder stays listed, as left out.
    const sought = [...SECRETS.slice(0, way === "removed" ? 2 : 3), ...stored];
    for (const bytes of sought) expect(tracesOf(data, bytes)).not.toEqual([]);

    await ways[way](lectern, docs);
    for (const bytes of sought) expect(tracesOf(data, bytes)).toEqual([]);
    expect(await filesWith(lectern, "river")).not.toEqual([]);
    expect(snapshotOf(data).words[0]).toContainEqual(expect.stringMatching(/^after \|/));

    writeFiles(docs, { "zzffbbyyqq.txt": secret });
    await lectern.call("add", { paths: [join(docs, "zzffbbyyqq.txt")] });
    expect(await filesWith(lectern, "zzqzxvwkjq")).toEqual(["zzffbbyyqq.txt"]);
  },
);

test("an erasure that was interrupted is finished by the next job", async () => {
  const { lectern, docs, data } = await libraryOf({
    "a.txt": prose("zzqzxvwkjq", 150),
    "b.txt": prose("b", 400),
  });
  rmSync(join(docs, "a.txt"));
  withStore(data, ({ files }) => files.delete(join(docs, "a.txt")));
  expect(tracesOf(data, SECRETS[0])).not.toEqual([]);
  await lectern.call("sync", {});
  expect(tracesOf(data, SECRETS[0])).toEqual([]);
});
