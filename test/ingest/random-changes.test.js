import { cpSync, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { prose, snapshotOf } from "../support/ingest.js";
import { workspace, writeFiles } from "../support/library.js";
import { HASHED, hashingOllama } from "../support/local-server.js";

const folder = fc.constantFrom("one", "two", "one/inner", "文档");
const file = fc
  .tuple(fc.oneof(fc.constant(""), folder), fc.constantFrom("a.txt", "b.txt", "c.md"))
  .map((parts) => join(...parts));
const text = fc
  .array(
    fc.constantFrom(prose("x", 2), prose("y"), prose("z", 40), "# Heading", "第一条 差旅费按实报销。", ""),
    { maxLength: 4 },
  )
  .map((parts) => parts.join("\n\n"));
const pair = fc.oneof(fc.tuple(file, file), fc.tuple(folder, folder));

const change = fc.oneof(
  { weight: 5, arbitrary: fc.record({ write: fc.tuple(file, text) }) },
  { weight: 3, arbitrary: fc.record({ move: pair }) },
  { weight: 2, arbitrary: fc.record({ copy: pair }) },
  { weight: 2, arbitrary: fc.record({ delete: fc.oneof(file, folder).map((path) => [path]) }) },
  {
    weight: 1,
    arbitrary: fc.record({
      write: fc.tuple(fc.constant(".gitignore"), fc.constantFrom("", "b.txt", "one/")),
    }),
  },
  {
    weight: 4,
    arbitrary: fc.record({ sync: fc.oneof(fc.constant(""), file, folder).map((path) => [path]) }),
  },
);

function actionsOn(lectern, docs, running) {
  const transfer = (how) => (from, to) => {
    if (!existsSync(join(docs, from)) || from.startsWith(to) || to.startsWith(from)) return;
    rmSync(join(docs, to), { recursive: true, force: true });
    mkdirSync(dirname(join(docs, to)), { recursive: true });
    how(join(docs, from), join(docs, to));
  };
  return {
    write: (path, content) => writeFiles(docs, { [path]: content }),
    move: transfer(renameSync),
    copy: transfer((from, to) => cpSync(from, to, { recursive: true })),
    delete: (path) => rmSync(join(docs, path), { recursive: true, force: true }),
    // Each sync runs on while the next changes are made and the next sync starts.
    async sync(path) {
      running.push(lectern.call("sync", { paths: [join(docs, path)] }));
      await running.at(-2);
    },
  };
}

test("after any edits, renames, copies and deletions, the library equals one built afresh", async () => {
  await hashingOllama();
  await fc.assert(
    fc.asyncProperty(fc.array(change, { minLength: 30, maxLength: 40 }), async (changes) => {
      const [changed, fresh] = [workspace({}, HASHED), workspace({}, HASHED)];
      const [lectern, running] = [changed.open(), []];
      await lectern.call("add", { paths: [changed.docs] });
      const actions = actionsOn(lectern, changed.docs, running);
      for (const [name, values] of changes.flatMap(Object.entries)) await actions[name](...values);
      await Promise.all(running);
      await lectern.call("sync", {});
      await fresh.open().call("add", { paths: [changed.docs] });
      expect(snapshotOf(changed.data)).toEqual(snapshotOf(fresh.data));
    }),
    { seed: Number(process.env.SEED ?? 4), numRuns: 3, endOnFailure: true },
  );
});
