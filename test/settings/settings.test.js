import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { libraryFolder } from "../../src/settings/locations.js";
import { SettingsFile } from "../../src/settings/settings-file.js";
import { tempFolder } from "../support/library.js";
import { setEnv } from "../support/local-server.js";

function fresh() {
  const folder = tempFolder();
  return { folder, path: join(folder, "settings.json"), settings: new SettingsFile(folder) };
}

test("only what the user chose is stored, and other processes see it", () => {
  const { folder, path, settings } = fresh();
  const other = new SettingsFile(folder);
  expect(other.current).toMatchObject({ temperature: 0.1, topP: 0.9, vectorIndex: "chroma" });
  settings.update({ temperature: 0.5 });
  expect(JSON.parse(readFileSync(path, "utf8"))).toEqual({ temperature: 0.5 });
  expect(other.current.temperature).toBe(0.5);
  expect(readdirSync(folder)).toEqual(["settings.json"]);
});

test.each([
  [{ temperature: 9 }, /temperature/],
  [{ temprature: 1 }, /temprature/],
  [{ chromaUrl: "file:///etc" }, /chromaUrl/],
])("%j is refused by name, and changes nothing", (change, message) => {
  const { settings } = fresh();
  expect(() => settings.update({ topP: 0.5, ...change })).toThrow(message);
  expect(settings.current.topP).toBe(0.9);
});

test("a damaged file is named and kept, and a wrong value in it can be set right", () => {
  const { path, settings } = fresh();
  writeFileSync(path, "{ oops");
  expect(() => settings.current).toThrow(`${path} cannot be read`);
  expect(() => settings.update({ topP: 1 })).toThrow("Mend or delete it");
  expect(readFileSync(path, "utf8")).toBe("{ oops");
  writeFileSync(path, '\ufeff{ "topP": 7 }');
  expect(() => settings.current).toThrow(/topP/);
  expect(settings.update({ topP: 1 }).topP).toBe(1);
});

test("a named library goes before LECTERN_DATA", () => {
  setEnv({ LECTERN_DATA: "from-env" });
  expect([libraryFolder(), libraryFolder("named")]).toEqual([resolve("from-env"), resolve("named")]);
});
