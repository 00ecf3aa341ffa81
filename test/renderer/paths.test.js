import fc from "fast-check";
import { expect, test } from "vitest";
import { isWithin, namer } from "../../renderer/common/paths.js";

const namesOf = (...paths) => paths.map(namer(paths));

test("a file is named with only as many folders as tell it from the others", () => {
  expect(namesOf("/a/2023/r.pdf", "/a/2024/r.pdf", "/b/2024/r.pdf", "/a/s.pdf", "/a/s.pdf")).toEqual([
    "2023/r.pdf",
    "a/2024/r.pdf",
    "b/2024/r.pdf",
    "s.pdf",
    "s.pdf",
  ]);
  expect(namesOf("C:\\a\\r.pdf", "D:\\a\\r.pdf")).toEqual(["C:\\a\\r.pdf", "D:\\a\\r.pdf"]);
  expect(namesOf("/a/b\\r.pdf", "/", "C:\\")).toEqual(["b\\r.pdf", "/", "C:\\"]);
});

test("different paths never get one name", () => {
  const path = fc
    .array(fc.constantFrom("a", "b", "ab"), { minLength: 1, maxLength: 4 })
    .map((parts) => `/${parts.join("/")}`);
  fc.assert(
    fc.property(fc.uniqueArray(path), (paths) => new Set(namesOf(...paths)).size === paths.length),
    { seed: 1 },
  );
});

test("a folder holds what is in it, and not a neighbour whose name starts alike", () => {
  const paths = ["/docs", "/docs/a.md", "/docs2/a.md", "/"];
  expect(paths.filter((path) => isWithin(path, "/docs"))).toEqual(["/docs", "/docs/a.md"]);
  expect(paths.filter((path) => isWithin(path, "/"))).toEqual(paths);
});
