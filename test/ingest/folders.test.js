import { execFileSync } from "node:child_process";
import { readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesWith, statusesOf } from "../support/ingest.js";
import { KEYWORDS_ONLY, libraryOf, workspace, writeFiles } from "../support/library.js";

const onLinux = test.runIf(process.platform === "linux");

onLinux(
  "any legal name works, stays distinct and is shown unchanged, in a library with an odd path",
  async () => {
    const names = [
      "a b.txt",
      "a  b.txt",
      "A B.txt",
      "a_b.txt",
      "a%b.txt",
      "caf\u00e9.txt",
      "cafe\u0301.txt",
      "报告（终）.txt",
    ];
    names.push(
      "-rf",
      'it\'s "so".txt',
      "back\\slash",
      "line\nbreak.txt",
      "*?[x].txt",
      "#1 !.txt",
      "😀/ deep /x",
      "x".repeat(255),
    );
    const space = workspace(Object.fromEntries(names.map((name, i) => [name, `Word${i}x is here.`])));
    const folder = join(space.root, "我的 library?#%20's");
    writeFiles(folder, { "settings.json": JSON.stringify(KEYWORDS_ONLY) });
    const lectern = space.open({ folder });
    const report = await lectern.call("add", { paths: [space.docs] });
    expect(statusesOf(report, space.docs)).toEqual(
      Object.fromEntries(names.map((name) => [name, "indexed"])),
    );
    for (const [i, name] of names.entries()) {
      const { parts } = await lectern.call("show", { path: join(space.docs, name) });
      expect(parts[0].text).toBe(`Word${i}x is here.`);
    }
    expect((await lectern.call("remove", { paths: [join(space.docs, "a%b.txt")] })).files).toHaveLength(1);
  },
);

onLinux("names that are not UTF-8 are read and stay distinct", async () => {
  const { docs, open } = workspace();
  for (const byte of [0xb1, 0xb2])
    writeFileSync(
      Buffer.concat([Buffer.from(`${docs}/`), Buffer.of(byte, 0xa8), Buffer.from(".txt")]),
      `Gbk${byte} text.`,
    );
  const lectern = open();
  const { files } = await lectern.call("add", { paths: [docs] });
  expect(files.map(({ status }) => status)).toEqual(["indexed", "indexed"]);
  expect((await lectern.call("show", { path: files[1].path })).parts[0].text).toBe("Gbk178 text.");
});

onLinux("links and pipes are not followed, and an added link means its target", async () => {
  const { root, docs, open } = workspace({ "sub/a.txt": "Inside." });
  writeFiles(root, { "outside/secret.txt": "Outside." });
  symlinkSync(docs, join(docs, "sub/loop"));
  symlinkSync(join(root, "outside"), join(docs, "out"));
  symlinkSync("nowhere", join(docs, "broken"));
  symlinkSync(docs, join(root, "shortcut"));
  execFileSync("mkfifo", [join(docs, "pipe.txt")]);
  const lectern = open();
  const report = await lectern.call("add", { paths: [join(root, "shortcut"), docs] });
  expect(statusesOf(report, docs)).toEqual({
    "sub/a.txt": "indexed",
    "sub/loop": "ignored",
    out: "ignored",
    broken: "ignored",
    "pipe.txt": "ignored",
  });

  await lectern.call("remove", { paths: [join(docs, "sub/loop")] });
  expect(await filesWith(lectern, "Inside"), "removing a listed link spares its target").toEqual(["a.txt"]);
  await lectern.call("remove", { paths: [join(root, "shortcut")] });
  expect(await filesWith(lectern, "Inside")).toEqual([]);
});

test("what is left out is listed with its reason, and rules can change", async () => {
  const texts = (names) => Object.fromEntries(names.map((name) => [name, `Text of ${name}.`]));
  const { lectern, docs, report } = await libraryOf({
    ...texts(["keep.txt", ".hidden.txt", "id_rsa", "site.pem", "~$plan.docx", "node_modules/x/readme.md"]),
    ...texts(["build/out.txt", "sub/a.log", "sub/wanted.log", "draft.txt", ".notes/a.txt"]),
    ".gitignore": "build/\n*.log\n!site.pem",
    "sub/.gitignore": "!wanted.log",
    ".lecternignore": "\ufeffdraft.txt\r\n!.notes/",
  });
  const reasons = (report) =>
    Object.fromEntries(
      report.files.map(({ path, status, reason }) => [path.slice(docs.length + 1), reason ?? status]),
    );
  expect(reasons(report)).toMatchObject({
    "keep.txt": "indexed",
    "sub/wanted.log": "indexed",
    ".notes/a.txt": "indexed",
    ".hidden.txt": "It is hidden.",
    id_rsa: "It may hold keys or credentials.",
    "site.pem": "It may hold keys or credentials.",
    "~$plan.docx": "It is an Office lock file.",
    node_modules: "It holds a program's packages.",
    build: `${join(docs, ".gitignore")} names it.`,
    "sub/a.log": `${join(docs, ".gitignore")} names it.`,
    "draft.txt": `${join(docs, ".lecternignore")} names it.`,
  });

  writeFiles(docs, { ".lecternignore": "keep.txt\nsub" });
  const after = statusesOf(await lectern.call("sync", {}), docs);
  expect(after).toMatchObject({ "keep.txt": "ignored", sub: "ignored", "draft.txt": "indexed" });
  expect(after).not.toHaveProperty(["sub/wanted.log"]);
  expect(await filesWith(lectern, "Text")).toEqual(["draft.txt"]);

  await lectern.call("add", { paths: [join(docs, ".hidden.txt")] });
  expect(statusesOf(await lectern.call("sync", {}), docs)[".hidden.txt"]).toBe("unchanged");
});

test("overlapping folders index a file once, the library inside them never, and nothing is written", async () => {
  const { root, docs, data, open } = workspace({ "a.txt": "Alpha.", "sub/b.txt": "Beta." });
  const state = () =>
    readdirSync(docs, { recursive: true }).map((name) => [name, statSync(join(docs, name)).ctimeMs]);
  const [before, lectern] = [state(), open()];
  const report = await lectern.call("add", {
    paths: [join(docs, "sub"), join(docs, "sub/b.txt"), root, docs],
  });
  expect(statusesOf(report, root)).toEqual({
    data: "ignored",
    "docs/a.txt": "indexed",
    "docs/sub/b.txt": "indexed",
  });
  expect(report.files).toHaveLength(3);
  expect(await lectern.call("status", {})).toMatchObject({ documents: 2, passages: 2 });
  expect(state()).toEqual(before);
  await expect(lectern.call("add", { paths: [data] })).rejects.toThrow("Lectern's own library");

  rmSync(join(docs, "sub"), { recursive: true });
  expect(statusesOf(await lectern.call("sync", {}), root)).toEqual({
    data: "ignored",
    "docs/a.txt": "unchanged",
  });
});

test("a removed part of a folder stays out until it is added again", async () => {
  const { lectern, docs } = await libraryOf({
    "a.txt": "Alpha word.",
    "sub/b.txt": "Beta word.",
    "sub 2/c.txt": "Gamma word.",
  });
  const paths = [join(docs, "a.txt"), join(docs, "sub")];
  expect(statusesOf(await lectern.call("remove", { paths }), docs)).toEqual({
    "a.txt": "removed",
    "sub/b.txt": "removed",
  });
  expect(statusesOf(await lectern.call("sync", {}), docs)).toEqual({
    "a.txt": "ignored",
    sub: "ignored",
    "sub 2/c.txt": "unchanged",
  });
  await lectern.call("add", { paths });
  expect(await filesWith(lectern, "word")).toEqual(["a.txt", "b.txt", "c.txt"]);
  await lectern.call("remove", { paths: [docs] });
  expect(await lectern.call("list", {})).toEqual({ sources: [], files: [] });
});

test("one wrong path among several adds or removes none", async () => {
  const { docs, root, open } = workspace({ "a.txt": "Alpha." });
  const [lectern, paths] = [open(), [docs, join(root, "typo")]];
  await expect(lectern.call("add", { paths })).rejects.toThrow("typo does not exist");
  expect((await lectern.call("list", {})).sources).toEqual([]);
  await lectern.call("add", { paths: [docs] });
  await expect(lectern.call("remove", { paths })).rejects.toThrow("typo is not in the library");
  expect(await filesWith(lectern, "Alpha")).toEqual(["a.txt"]);
});
