import { join } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { inParallel, serially } from "../../src/base/async.js";
import { isWithin, nameFromDisk, onDisk, outermost } from "../../src/base/paths.js";

test("any file name's bytes survive being a string", () => {
  fc.assert(
    fc.property(fc.uint8Array({ minLength: 1 }), (bytes) => {
      expect([...Buffer.from(onDisk(nameFromDisk(Buffer.from(bytes))))]).toEqual([...bytes]);
    }),
    { seed: 1 },
  );
});

test("a folder does not hold a sibling whose name merely starts like its own", () => {
  const [docs, inside, sibling] = [join("/", "docs"), join("/", "docs", "a"), join("/", "docs 2")];
  expect([inside, docs, sibling].map((path) => isWithin(path, docs))).toEqual([true, true, false]);
  expect(outermost([inside, sibling, docs, docs])).toEqual([sibling, docs]);
});

test("inParallel starts nothing after a failure, and waits for what is running", async () => {
  const finished = [];
  const work = async (item) => {
    if (item === 1) throw new Error("one");
    await breathe();
    finished.push(item);
  };
  await expect(inParallel([0, 1, 2, 3], 2, work)).rejects.toThrow("one");
  expect(finished).toEqual([0]);
});

test("calls made while serial work runs share one further run, even after a failure", async () => {
  let runs = 0;
  const run = serially(async () => {
    const isFirst = ++runs === 1;
    await breathe();
    await breathe();
    if (isFirst) throw new Error("first");
  });
  const first = run();
  await breathe();
  const outcomes = await Promise.allSettled([first, run(), run()]);
  expect(outcomes.map(({ status }) => status)).toEqual(["rejected", "fulfilled", "fulfilled"]);
  expect(runs).toBe(2);
});
