import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { builtInModel } from "../../src/inference/catalogue.js";
import { condense } from "../../src/inference/condense.js";
import { modelVersion } from "../../src/inference/installer.js";
import { chunkDocument } from "../../src/ingest/chunk.js";
import { modelsFolder } from "../../src/settings/locations.js";
import { settingsSchema } from "../../src/settings/settings.js";
import { textInContext } from "../../src/store/passage.js";
import { libraryOf, workspace } from "../support/library.js";

const DEFAULTS = settingsSchema.parse({});
const WITH_MODELS = { vectorIndex: "scan" };

test("the default settings hold their floor on the labelled set", async () => {
  const lectern = workspace({}, WITH_MODELS).open();
  const { results } = await lectern.call("evaluate", {
    set: packagePath("test/fixtures/labelled"),
    compare: ["without=vectors,without=reranking"],
  });
  const [defaults, keywords] = results;
  expect(defaults.found).toBeGreaterThanOrEqual(0.92);
  expect(defaults.ndcg).toBeGreaterThanOrEqual(0.9);
  expect(defaults.chars).toBeLessThanOrEqual(2200);
  expect(keywords.found).toBeLessThan(0.7);
});

test("the converted reranker gives the logits on its model card", async () => {
  const { lectern } = await libraryOf(
    {
      "a.txt":
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
      "b.txt": "Berlin is well known for its museums.",
    },
    WITH_MODELS,
  );
  const { candidates } = await lectern.call("search", { query: "How many people live in Berlin?" });
  const [answer, other] = candidates.map(({ stages }) => stages.reranked.score);
  // Within what int8 weights cost.
  expect(answer).toBeCloseTo(8.607, 0);
  expect(other).toBeCloseTo(-4.32, 0);
  expect(Object.keys(candidates[0].stages)).toEqual(["keyword", "section", "vector", "fused", "reranked"]);
});

test("English models do not drown Chinese keywords, and the app suggests one that knows Chinese", async () => {
  const { lectern } = await libraryOf(
    { "a.txt": "住宿标准为每晚550元。", "b.txt": "市内交通凭票报销。", "c.txt": "The hotel rate is high." },
    WITH_MODELS,
  );
  const { candidates } = await lectern.call("search", { query: "住宿标准是多少？" });
  expect(candidates[0].text).toContain("550");
  expect(candidates[0].stages.reranked).toBeUndefined();
  expect((await lectern.call("status", {})).suggestedEmbedder).toBe("paraphrase-multilingual-MiniLM-L12-v2");
});

test("passages of any script fit the embedder's window", async () => {
  await libraryOf({ "a.txt": "Fetches the model." }, WITH_MODELS);
  const model = builtInModel("embedder", DEFAULTS.embedder);
  const tokenizer = new Tokenizer(
    JSON.parse(readFileSync(join(modelsFolder(), modelVersion(model), "tokenizer.json"))),
    {},
  );
  const alphabets = [
    "etaoin shrdlu.",
    "qxzjkv",
    "0123456789abcdef",
    "!?;-/ ",
    "中文字符。",
    "한국어 문장",
    "русский язык ",
    "ελληνικά ",
  ];
  const text = fc
    .constantFrom(...alphabets)
    .chain((letters) => fc.string({ unit: fc.constantFrom(...letters), minLength: 3000, maxLength: 3000 }));
  for (const body of fc.sample(text, { seed: 2, numRuns: 30 }))
    for (const chunk of chunkDocument(
      { title: body.slice(0, 100), blocks: [{ kind: "paragraph", text: body }] },
      DEFAULTS,
    ).flat())
      expect(tokenizer.encode(condense(textInContext(chunk))).ids.length).toBeLessThanOrEqual(model.context);
});
