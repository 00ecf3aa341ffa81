import fc from "fast-check";
import { expect, test } from "vitest";
import { cosine, quantize, signed, unit } from "../../src/store/vector-math.js";
import { nearestIn } from "../../src/store/vector-scan.js";

const vector = fc
  .array(fc.integer({ min: -1000, max: 1000 }), { minLength: 16, maxLength: 16 })
  .filter((values) => values.some(Boolean))
  .map((values) => Float32Array.from(values));

const blockOf = (stored) => ({
  ids: stored.map(({ id }) => id),
  values: Int8Array.from(stored.flatMap(({ vector }) => [...vector])),
});

test("a byte a dimension keeps a vector's direction", () => {
  fc.assert(
    fc.property(vector, (values) => {
      expect(cosine(unit(values), signed(quantize(values)))).toBeGreaterThan(0.9995);
    }),
    { seed: 1 },
  );
});

test("the scan gives what sorting everything would", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(vector, { maxLength: 40 }),
      vector,
      fc.integer({ min: 1, max: 12 }),
      async (all, asked, limit) => {
        const [stored, query] = [all.map((values, id) => ({ id, vector: quantize(values) })), unit(asked)];
        const sorted = stored
          .map(({ id, vector }) => ({ id, score: cosine(query, signed(vector)) }))
          .sort((a, b) => b.score - a.score);
        const blocks = [blockOf(stored.slice(0, 5)), blockOf(stored.slice(5))];
        expect(await nearestIn(blocks, query, limit)).toEqual(sorted.slice(0, limit));
      },
    ),
    { seed: 1 },
  );
});
