import { expect, onTestFinished, test, vi } from "vitest";
import { Pace } from "../../src/ingest/pace.js";

/** Makes 300 calls, on a simulated clock, to a server that takes one at a time. */
async function simulate({ latencyMs, servingMs }) {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const [pace, start] = [new Pace(2, 16), performance.now()];
  let freeAt = 0;
  const call = () => {
    freeAt = Math.max(freeAt, performance.now()) + servingMs;
    return new Promise((resolve) => setTimeout(resolve, freeAt + latencyMs - performance.now()));
  };
  await Promise.all([pace.forEach(Array(300).fill(), () => true, call), vi.runAllTimersAsync()]);
  return { lanes: pace.lanes, busyShare: (300 * servingMs) / (performance.now() - start) };
}

test("a distant server is kept busy", async () => {
  expect((await simulate({ latencyMs: 200, servingMs: 20 })).busyShare).toBeGreaterThan(0.8);
});

test("no queue builds at a slow server nearby", async () => {
  expect(await simulate({ latencyMs: 1, servingMs: 300 })).toMatchObject({ lanes: 2 });
});
