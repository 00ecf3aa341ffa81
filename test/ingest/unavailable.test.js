import { mkdirSync, renameSync, rmSync, truncateSync } from "node:fs";
import { basename, join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { filesWith, scriptedHost, statusesOf, withStore } from "../support/ingest.js";
import { libraryOf, workspace, writeFiles } from "../support/library.js";

// Permissions do not bind root, and Linux has no locks that stop a read, so these faults are injected by name.
const faults = vi.hoisted(() => ({
  codes: new Map(),
  check(path) {
    const code = this.codes.get(String(path).split(/[\\/]/).at(-1));
    if (code) throw Object.assign(new Error(`${code}: refused, open '${path}'`), { code });
    return path;
  },
}));
vi.mock("node:fs/promises", async (original) => {
  const fs = await original();
  return { ...fs, readdir: async (path, options) => fs.readdir(faults.check(path), options) };
});
vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, createReadStream: (path, options) => fs.createReadStream(faults.check(path), options) };
});
afterEach(() => faults.codes.clear());

const FILES = { "a.txt": "Alpha word.", "sub/b.txt": "Beta word." };

test("an unplugged drive deletes nothing, and nothing is parsed again when it is back", async () => {
  const { root, docs, open } = workspace(FILES);
  const host = scriptedHost();
  const lectern = open({ host });
  const sync = async (paths) => statusesOf(await lectern.call("sync", { paths }), docs);
  await lectern.call("add", { paths: [docs] });
  const unplugged = { "": "unavailable", "a.txt": "unavailable", "sub/b.txt": "unavailable" };

  renameSync(docs, join(root, "away"));
  expect(await sync()).toEqual(unplugged);
  // As on Linux, where the bare mount point remains.
  mkdirSync(docs);
  expect(await sync()).toEqual(unplugged);
  expect(await sync([join(docs, "a.txt")])).toEqual({ "a.txt": "unavailable" });
  expect(await filesWith(lectern, "word")).toEqual(["a.txt", "b.txt"]);

  renameSync(join(root, "away"), docs);
  rmSync(join(docs, "sub/b.txt"));
  expect(await sync()).toEqual({ "a.txt": "unchanged" });
  expect(host.parsed).toHaveLength(2);

  rmSync(join(docs, "a.txt"));
  rmSync(join(docs, "sub"), { recursive: true });
  expect(await sync()).toEqual({});
});

test("files that were on a drive mounted inside the folder are kept", async () => {
  const { lectern, docs, data } = await libraryOf(FILES);
  withStore(data, ({ db }) =>
    db.run("UPDATE files SET device = device + 1 WHERE path = ?", join(docs, "sub/b.txt")),
  );
  rmSync(join(docs, "sub/b.txt"));
  expect(statusesOf(await lectern.call("sync", {}), docs)).toEqual({
    "a.txt": "unchanged",
    "sub/b.txt": "unavailable",
  });
  await lectern.call("remove", { paths: [join(docs, "sub/b.txt")] });
  expect(await filesWith(lectern, "word")).toEqual(["a.txt"]);
});

test("a file added by itself is deleted only if its folder is there to show it", async () => {
  const { docs, root, open } = workspace(FILES);
  const lectern = open();
  await lectern.call("add", { paths: Object.keys(FILES).map((name) => join(docs, name)) });
  renameSync(join(docs, "sub"), join(root, "away"));
  renameSync(join(docs, "a.txt"), join(docs, "not added.txt"));
  expect(statusesOf(await lectern.call("sync", {}), docs)).toEqual({ "sub/b.txt": "unavailable" });
});

test("an unreadable folder and a locked file keep their text, and are tried again", async () => {
  const { lectern, docs } = await libraryOf(FILES);
  writeFiles(docs, { "a.txt": "Newer text." });
  faults.codes.set("sub", "EACCES").set("a.txt", "EBUSY");
  const { files } = await lectern.call("sync", {});
  expect(files.map(({ path, status, reason }) => [basename(path), status, reason])).toEqual([
    ["a.txt", "unavailable", "Another program has locked it. It will be tried again."],
    ["sub", "unavailable", "Lectern is not allowed to read it. Check its permissions."],
    ["b.txt", "unavailable", "Lectern is not allowed to read it. Check its permissions."],
  ]);
  expect(await filesWith(lectern, "word")).toEqual(["a.txt", "b.txt"]);
  faults.codes.clear();
  expect(statusesOf(await lectern.call("sync", {}), docs)).toEqual({
    "a.txt": "indexed",
    "sub/b.txt": "unchanged",
  });
});

test.runIf(process.platform === "linux")(
  "a cloud placeholder is opened only by name, and stays indexed if it was",
  async () => {
    const { lectern, docs } = await libraryOf(FILES);
    // Like a placeholder, a sparse file has a size and takes no room.
    writeFiles(docs, { "a.txt": "", "new.txt": "", "sub/.b.txt.icloud": "stub" });
    for (const name of ["a.txt", "new.txt"]) truncateSync(join(docs, name), 100_000);
    rmSync(join(docs, "sub/b.txt"));
    const inCloud = { "a.txt": "online-only", "new.txt": "online-only", "sub/b.txt": "online-only" };
    expect(statusesOf(await lectern.call("sync", { retry: true }), docs)).toEqual(inCloud);
    expect(await filesWith(lectern, "word")).toEqual(["a.txt", "b.txt"]);
    const { files } = await lectern.call("add", { paths: [join(docs, "new.txt")] });
    expect(["indexed", "unsupported"]).toContain(files[0].status);
  },
);
