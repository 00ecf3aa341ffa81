import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, onTestFinished, test } from "vitest";
import { tryLock } from "../../src/store/lock.js";
import { migrations } from "../../src/store/migrations/index.js";
import { Store } from "../../src/store/store.js";
import { withStore } from "../support/ingest.js";
import { tempFolder } from "../support/library.js";

function libraryMadeBy(sql) {
  const folder = tempFolder();
  const file = new DatabaseSync(join(folder, "library.sqlite"));
  file.exec(sql);
  file.close();
  return folder;
}

const schemaOf = ({ db }) => [
  db.number("PRAGMA user_version"),
  db.column("SELECT sql FROM sqlite_schema ORDER BY name"),
];

test.each(migrations.map((_, i) => i + 1))("a library of version %i is brought up to date", (version) => {
  const old = `${migrations.slice(0, version).join(";")}; PRAGMA user_version = ${version}`;
  const folder = libraryMadeBy(`${old}; INSERT INTO facts VALUES ('kept', '7')`);
  expect(withStore(folder, schemaOf)).toEqual(withStore(tempFolder(), schemaOf));
  expect(withStore(folder, ({ db }) => db.fact("kept"))).toBe(7);
});

test("a library from before the totals and the shards gets both from what it holds", () => {
  const folder = libraryMadeBy(`${migrations.slice(0, 4).join(";")}; PRAGMA user_version = 4;
    INSERT INTO contents VALUES (1, x'01', NULL, NULL, NULL, 'de', 0, '160+0', 7);
    INSERT INTO files (path, status, settled, contentId) VALUES ('/a', 'indexed', 1, 1), ('/b', 'failed', 1, NULL);
    INSERT INTO facts VALUES ('chromaFeed', '{"collection": "lectern-1", "through": 7}')`);
  withStore(folder, ({ db, files, contents }) => {
    expect([files.countSearchable(), ...contents.passagesByLanguage()]).toEqual([1, ["de", 7]]);
    const shards = [{ collection: "lectern-1", after: 0, added: 7 }];
    expect(db.fact("chromaFeed")).toEqual({ shards, through: 7 });
  });
});

test("a migration that fails leaves nothing of itself", () => {
  const folder = libraryMadeBy("CREATE TABLE vectors (obstacle)");
  expect(() => new Store(folder)).toThrow("cannot be opened");
  const file = new DatabaseSync(join(folder, "library.sqlite"));
  onTestFinished(() => file.close());
  expect(file.prepare("SELECT name FROM sqlite_schema").all()).toEqual([{ name: "vectors" }]);
});

test("a library from a newer version is refused, and not touched", () => {
  const folder = libraryMadeBy(`CREATE TABLE future (x); PRAGMA user_version = ${migrations.length + 1}`);
  const before = readFileSync(join(folder, "library.sqlite"));
  expect(() => new Store(folder)).toThrow(/newer Lectern\. Update Lectern/);
  expect(readFileSync(join(folder, "library.sqlite")).equals(before)).toBe(true);
});

test("a file that is no library is named, and not overwritten", () => {
  const path = join(tempFolder(), "library.sqlite");
  writeFileSync(path, "somebody's notes ".repeat(100));
  expect(() => new Store(join(path, ".."))).toThrow(`${path} cannot be opened`);
  expect(readFileSync(path, "utf8")).toBe("somebody's notes ".repeat(100));
});

test("a transaction that throws is undone, along with those inside it", () => {
  withStore(tempFolder(), ({ db }) => {
    const work = () => {
      db.transaction(() => db.setFact("inner", 1));
      throw new Error("undo");
    };
    expect(() => db.transaction(work)).toThrow("undo");
    expect(db.fact("inner")).toBeUndefined();
  });
});

test("a lock has one holder at a time", () => {
  const path = join(tempFolder(), "a.lock");
  const unlock = tryLock(path);
  expect(tryLock(path)).toBeUndefined();
  unlock();
  const again = tryLock(path);
  expect(again).toBeTypeOf("function");
  again();
});
