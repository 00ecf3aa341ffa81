import fc from "fast-check";
import { expect, test } from "vitest";
import { Citer } from "../../src/agent/citations/citer.js";
import { Evidence } from "../../src/agent/evidence.js";
import { GAP } from "../../src/search/result.js";

const HEAD = "In millions of dollars\nSegment | 2020 | 2021";
const TEXTS = [
  `Net revenue rose to $1,577 million in 2021, from $1,210 million.${GAP}The audit was signed by Maria Keller on 3 March 2022.`,
  "The vaccine did not reduce admissions among children. Twelve hospitals in Norway took part in the H1N1 trial.",
  `${HEAD}\nFootwear sales | 23,305 | 28,021\nApparel sales | 10,953 | 12,865`,
  "这座大桥由张伟明设计，位于湖南省，于1998年通车。全长三千五百米，总投资12,400万元。大桥不允许货车通行。行人不得攀爬栏杆。",
];

function citerOver(question = "") {
  const evidence = new Evidence((id) => (id === 2 ? HEAD : ""));
  evidence.add(
    TEXTS.map((text, id) => ({ id, path: `/docs/file${"abcd"[id]}.txt`, page: id + 1, text, score: 1 })),
  );
  return { evidence, citer: new Citer(evidence, question) };
}
const cite = (text, final = true) => citerOver().citer.cite(text, final);

test.each([
  ["Revenue was $1.58 billion in 2021.", 1],
  ["Net revenue rose to 1,577 million dollars.", 1],
  ["Net revenue rose to about 1,600 million.", 1],
  ["Maria Keller signed the audit on March 3, 2022.", 1],
  ["The audit was signed on 2022-03-03.", 1],
  ["According to the passage, 12 hospitals took part.", 2],
  ["The vaccine failed to reduce admissions among children.", 2],
  ["Footwear sales were $28.0 billion in 2021.", 3],
  ["大桥全长3500米，总投资1.24亿元。", 4],
  ["该大桥的设计者是张伟明。", 4],
  ["Apparel sales were 12,865 million.", 3],
  ["Total apparel sales in 2020 were $10,953 million.", 3],
  ["大桥在一九九八年通车。", 4],
  ["大桥禁止货车通行。", 4],
])("%s is matched to passage %i", (sentence, n) => {
  expect(cite(sentence).sentences).toEqual([expect.objectContaining({ citations: [n], supported: true })]);
});

test.each([
  ["Revenue was $1.68 billion in 2021.", "number", "1.68 billion"],
  ["Net revenue rose to $1,577 billion.", "number", "1,577 billion"],
  ["Net revenue rose to $1,577 million in 2022.", "number", "2022"],
  ["Net revenue rose to £1,577 million in 2021.", "number", "1,577 million"],
  ["Net revenue rose to 1,577 million euros.", "number", "1,577 million"],
  ["Nine hospitals in Norway took part.", "number", "Nine"],
  ["The audit was signed by Maria Keller on 3 April 2022.", "name", "April"],
  ["The audit was signed by Maria Schmidt.", "name", "Schmidt"],
  ["Twelve hospitals took part in the H5N1 trial.", "name", "H5N1"],
  ["The vaccine reduced admissions among children.", "negation", "not"],
  ["The audit was not signed by Maria Keller.", "negation", "not"],
  ["大桥于1989年通车。", "number", "1989"],
  ["这座大桥由李国豪设计。", "name", "李国豪"],
  ["这座大桥位于湖北省。", "name", "湖北"],
  ["大桥允许货车通行。", "negation", "不允许"],
  ["行人可以攀爬栏杆。", "negation", "不得"],
  ["Footwear sales were 12,865 million in 2021.", "number", "12,865 million"],
  ["Footwear sales were 23,305 million in 2021.", "number", "23,305 million"],
])("%s differs by its %s", (sentence, kind, word) => {
  const [checked] = cite(sentence).sentences;
  expect(checked).toMatchObject({ supported: false, doubt: { kind } });
  expect(checked.doubt.words).toContain(word);
  expect(checked.citations).not.toEqual([]);
});

test.each([
  [
    "硕鬣狗生存于什么时期？",
    "牠们生存于上新世晚期至更新世中期。",
    "硕鬣狗生存于上新世晚期至更新世中期。",
    undefined,
  ],
  ["穴蝰主要分布在什么地区？", "穴蝰是一种毒蛇，主要分布于非洲。", "穴蝰主要分布在非洲地区。", undefined],
  [
    "穴蝰主要分布在什么地区？",
    "穴蝰是一种毒蛇，主要分布于非洲。",
    "穴蝰主要分布在沿海沼泽地区。",
    "no-source",
  ],
  ["各地区的销售额是多少？", "华北的销售额为1200万元。", "华北地区的销售额为1200万元。", undefined],
  ["", "Latin America grew fastest. South Asia shrank.", "Growth was fastest in South America.", "name"],
  ["", "The trial ran in Norway.", "The passage states that the trial ran in Norway.", undefined],
  ["", "全年产值为3万亿元。", "全年产值为三万亿元。", undefined],
  ["", "The trial ran in the United Kingdom.", "The trial ran in the United States.", "name"],
])("asked %j of %j, %j has the doubt %s", (question, text, sentence, kind) => {
  const evidence = new Evidence();
  evidence.add([{ id: 1, path: "/docs/file.txt", page: null, text, score: 1 }]);
  expect(new Citer(evidence, question).cite(sentence, true).sentences[0].doubt?.kind).toBe(kind);
});

test("a wrong number is corrected, an invented one dropped, and a sentence with no source marked", () => {
  const { answer, sentences } = cite(
    "Twelve hospitals took part [1]. Penguins swim in cold seas. [9] According to [3], Maria Keller signed it.【4】",
  );
  expect(answer).toBe(
    "Twelve hospitals took part. [2] Penguins swim in cold seas. According to the source, Maria Keller signed it. [1]",
  );
  expect(sentences.map(({ doubt }) => doubt?.kind)).toEqual([undefined, "no-source", undefined]);
});

test("restating the question does not make a sentence sourced", () => {
  const { citer } = citerOver("Why did the vaccine not reduce admissions among children?");
  const { sentences } = citer.cite(
    "The vaccine did not reduce admissions among children because fridges broke overnight.",
    true,
  );
  expect(sentences[0].doubt.kind).toBe("no-source");
});

test("Markdown keeps its shape, and only its claims are checked", () => {
  const table = "| Segment | Sales |\n|---|---|\n| Footwear sales | 28,021";
  const { answer, sentences } = cite(
    `## Findings\nHere they are:\n1. Twelve hospitals took part\n\n\`\`\`\nrows[1] = 5.\n\`\`\`\n${table} |`,
  );
  expect(answer).toBe(
    `## Findings\nHere they are:\n1. Twelve hospitals took part [2]\n\n\`\`\`\nrows[1] = 5.\n\`\`\`\n${table} [3] |`,
  );
  expect(sentences).toHaveLength(2);
});

test("a figure that a tool computed cites the tool's inputs", () => {
  const { evidence, citer } = citerOver();
  expect(citer.cite("The combined total is 29,598.", true).sentences[0].supported).toBe(false);
  evidence.addComputed("combined total = 29598", [1, 3]);
  const { sentences, citations } = citer.cite("The combined total is 29,598.", true);
  expect(sentences[0]).toMatchObject({ supported: true, citations: [1, 3] });
  for (const { n, quote } of citations) expect(TEXTS[n - 1]).toContain(quote);
});

test("whatever is written, quotes are unbroken text, places are right, and every mark has a citation", () => {
  const words = [...TEXTS.join(" ").split(/\s+|(?<=[，。])/), "[1]", "[7]", "\n", "\n- ", "not", "|"];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...words), { maxLength: 25 }), fc.boolean(), (chosen, final) => {
      const { answer, sentences, citations } = cite(chosen.join(" "), final);
      for (const { text, start, end } of sentences) expect(answer.slice(start, end)).toBe(text);
      for (const { n, quote } of citations) {
        expect(TEXTS[n - 1]).toContain(quote);
        expect(quote).not.toMatch(/…|2021\nFootwear/);
      }
      for (const [, n] of answer.matchAll(/\[(\d)\]/g))
        expect(citations.map(({ n }) => n)).toContain(Number(n));
    }),
    { seed: 11, numRuns: 200 },
  );
});
