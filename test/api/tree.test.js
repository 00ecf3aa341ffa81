import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { libraryOf, writeFiles } from "../support/library.js";

const FILES = {
  "note 10.txt": "Ten.",
  "note 2.txt": "Two.",
  "Zoo/Café menu.md": "# Lunch\n\nSoup.",
  "Zoo/deep/broken.pdf": "%PDF-1.4 and nothing more",
  ".env": "KEY=1",
};

const namesOf = ({ rows }) => rows.map(({ name, depth }) => " ".repeat(depth) + name);

test("the tree unfolds what is open, folders first and numbers in order, a stretch at a time", async () => {
  const { lectern, docs } = await libraryOf(FILES);
  const open = [docs, join(docs, "Zoo")];
  expect(namesOf(await lectern.call("tree", {}))).toEqual(["docs"]);
  expect(namesOf(await lectern.call("tree", { open }))).toEqual([
    "docs",
    " Zoo",
    "  deep",
    "  Café menu.md",
    " .env",
    " note 2.txt",
    " note 10.txt",
  ]);
  expect(await lectern.call("tree", { open, offset: 2, limit: 1 })).toMatchObject({
    total: 7,
    rows: [{ name: "deep", parent: 1, problems: 1, searchable: 0 }],
  });
});

test("files are found by name, title or state, and the counts follow the library", async () => {
  const { lectern, docs, cli } = await libraryOf(FILES);
  const found = async (view) => namesOf(await lectern.call("tree", view));
  expect(await found({ query: "CAFE lunch" })).toEqual(["Café menu.md"]);
  expect(await found({ only: "problems" })).toEqual(["broken.pdf"]);
  expect(await found({ only: "ignored" })).toEqual([".env"]);
  expect(await found({ only: "searchable", query: "zo" })).toEqual(["Zoo"]);
  expect(await found({ only: "searchable", query: "deep" })).toEqual([]);

  const counts = { searchable: 3, pending: 0, problems: 1, ignored: 1, roots: [docs] };
  await lectern.call("add", { paths: [join(docs, "Zoo")] });
  expect(await lectern.call("overview", {})).toEqual(counts);
  writeFiles(docs, { "new.txt": "Added by another process." });
  await cli(["sync"]);
  expect(await lectern.call("overview", {})).toEqual({ ...counts, searchable: 4 });
});

test("a tree that has followed changes equals one built afresh", async () => {
  const { lectern, docs, open } = await libraryOf(FILES);
  const views = [{ open: [docs, join(docs, "Zoo"), join(docs, "Zoo", "deep")] }, { query: "n" }];
  const seenBy = (one) => Promise.all(views.map((view) => one.call("tree", view)));
  const changes = [
    () =>
      writeFiles(docs, { "Zoo/new/1.md": "# Owl", "note 3.txt": "Three.", "Zoo/Café menu.md": "# Dinner" }),
    () => rmSync(join(docs, "Zoo", "deep"), { recursive: true }),
    () => lectern.call("remove", { paths: [join(docs, "Zoo")] }),
  ];
  for (const change of changes) {
    const before = await seenBy(lectern);
    await change();
    await lectern.call("sync", {});
    expect(await seenBy(lectern)).not.toEqual(before);
    expect(await seenBy(lectern)).toEqual(await seenBy(open()));
  }
});
