import { readFileSync } from "node:fs";
import { basename } from "node:path";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { compose } from "../../src/research/report/compose.js";
import { asDocument } from "../../src/research/report/markdown.js";
import { repeats } from "../../src/research/wording.js";
import { NATIVE, promptOf } from "../support/agent.js";
import { MILLS, researchWith } from "../support/research.js";
import { OUTLINE } from "../support/roles.js";

const [RENT, BOILER] = OUTLINE;
const textsOf = ({ sentences }) => sentences.map(({ text }) => text);

test("an outline becomes a report with one list of references, its disagreements and its gaps", async () => {
  const { lectern, plan, requestsOf, docs } = await researchWith();
  const planned = await plan();
  expect(planned).toMatchObject({ state: "outline", sections: OUTLINE });
  expect(requestsOf("write")).toEqual([]);

  const done = await lectern.call("runResearch", { researchId: planned.id });
  expect(done.state).toBe("done");
  expect(done.report).toBe(`# The mill's rent and boiler

## Rent

The tenant must give three months of notice. [1] The rent is 1,577 euros a month. [1]

*The sources disagree:*

> The rent of the mill is 1,577 euros a month. [1] — lease.txt

> The rent of the mill is 1,640 euros a month. [2] — letter.txt

## Boiler

Maria Keller serviced the boiler in March 2024. [3] Its valve does not leak. [3]

## Insurance

*Nothing was found in the documents.*

## What the documents did not cover

- Which insurer covers flood damage?

## References

1. [Lease of the mill (lease.txt)](<file://${docs}/lease.txt>)
2. [Letter from the agent (letter.txt)](<file://${docs}/letter.txt>)
3. [Boiler log (boiler.txt)](<file://${docs}/boiler.txt>)
`);
  for (const { citations, quotes } of done.sentences)
    for (const [i, n] of citations.entries())
      expect(readFileSync(done.citations[n - 1].path, "utf8")).toContain(quotes[i]);

  // Each role's context is its own: the second section's writer sees nothing of the first's.
  expect(promptOf(requestsOf("write")[0])).toContain("The passages disagree");
  expect(promptOf(requestsOf("write")[1])).not.toContain("notice. The rent");
  const { steps } = await lectern.call("trace", { traceId: done.traceId });
  expect(new Set(steps.flatMap(({ purpose }) => purpose ?? []))).toEqual(
    new Set(["plan", "find-gaps", "analyse", "write"]),
  );
  expect(await lectern.call("replay", { traceId: done.traceId })).toMatchObject({
    same: true,
    differences: [],
  });
});

test("the researcher searches for what is missing, and lists what it sought in vain", async () => {
  const wanted = ["Keller Heating telephone", "warranty certificate", "never asked"];
  const { research, requestsOf } = await researchWith({
    roles: {
      gaps: () => JSON.stringify({ look_up: wanted.shift() }),
      write: () =>
        "Maria Keller serviced the boiler in March 2024. Keller Heating answers the telephone on 555 0199.",
    },
  });
  const { citations, gaps } = await research({ outline: [BOILER], searches: 6 });
  expect(promptOf(requestsOf("gaps")[0])).not.toContain("555 0199");
  expect(citations.map(({ path }) => basename(path))).toEqual(["boiler.txt", "keller.txt"]);
  expect(gaps).toEqual(["warranty certificate"]);
  expect(wanted).toEqual(["never asked"]);
});

test("a researcher that is never content stops at its budget", async () => {
  const wanted = ["climbing roses pruned", "honey from the bees harvest", "telephone number"];
  const { research, lectern } = await researchWith({
    roles: { gaps: () => JSON.stringify({ look_up: wanted.shift() }) },
  });
  const { traceId } = await research({ outline: [BOILER], searches: 3 });
  const { steps } = await lectern.call("trace", { traceId });
  expect(steps.filter(({ kind }) => kind === "search")).toHaveLength(3);
  expect(steps).toContainEqual(expect.objectContaining({ reason: "The budget of searches was spent." }));
});

test("a model with tools reads on where a search finds nothing, and is offered only the library's", async () => {
  const turns = [{ calls: [{ name: "read_document", arguments: { path: "keller.txt" } }] }, "Done"];
  const wanted = ["phone contact"];
  const { research, requestsOf } = await researchWith({
    models: NATIVE,
    roles: {
      gaps: () => JSON.stringify({ look_up: wanted.shift() ?? "" }),
      tools: () => turns.shift(),
      write: () =>
        "Maria Keller serviced the boiler [1]. Keller Heating answers the telephone on 555 0199 [9].",
    },
  });
  const { citations, gaps } = await research({ outline: [BOILER] });
  expect(citations.map(({ path }) => basename(path))).toEqual(["boiler.txt", "keller.txt"]);
  expect(gaps).toEqual([]);
  expect(requestsOf("tools")[0].tools.map((tool) => tool.function.name)).toEqual([
    "search_knowledge_base",
    "list_documents",
    "read_document",
  ]);
  expect(requestsOf("write")[0].tools).toBeUndefined();
});

test("the reviewer sends a wrong sentence back, and the mended one takes its place", async () => {
  const { research, requestsOf } = await researchWith({
    roles: {
      write: () => "Maria Keller serviced the boiler in March 2021. Its valve does not leak.",
      revise: () => "Maria Keller serviced the boiler in March 2024.",
    },
  });
  expect(textsOf(await research({ outline: [BOILER] }))).toEqual([
    "Maria Keller serviced the boiler in March 2024.",
    "Its valve does not leak.",
  ]);
  expect(requestsOf("revise").map(({ messages }) => messages.at(-1).content)).toEqual([
    expect.stringContaining("does not give 2021"),
  ]);
});

test("revisions are bounded, and what still fails is quoted from its source or left out", async () => {
  const mended = [
    "The tenant must give three months of notice.",
    "Please pay the rent by transfer.",
    "never asked",
  ];
  const { research } = await researchWith({
    files: { ...MILLS, "letter.txt": "Letter\n\nPlease pay the rent of the mill by transfer." },
    roles: {
      write: () =>
        "Dragons guard the cellar. Swans nest upstairs. Owls hoot loudly. The rent of the mill is 9,000 euros a month.",
      revise: () => mended.shift(),
    },
  });
  const { report, gaps } = await research({ outline: [RENT] });
  expect(mended).toEqual(["never asked"]);
  expect(report).toContain(
    "three months of notice. [1] Please pay the rent by transfer. [2]\n\n> The rent of the mill is 1,577 euros a month. [1]",
  );
  expect(report).not.toMatch(/Dragons|Swans|Owls|9,000/);
  expect(gaps).toEqual([expect.stringMatching(/^Sentences left out of “Rent” .*: 1\.$/)]);
});

test("a section that loses its first sentence opens with the source's instead", async () => {
  const embroidered =
    "The boiler was serviced by Maria with rare skill, polished spanners and great patience.";
  const { research } = await researchWith({
    roles: { write: () => `${embroidered} Its valve does not leak.` },
  });
  expect(textsOf(await research({ outline: [BOILER] }))).toEqual([
    "The boiler was serviced by Maria Keller in March 2024.",
    "Its valve does not leak.",
  ]);
});

test("words in quotation marks must be the source's", async () => {
  const { research } = await researchWith({
    roles: { write: () => 'The boiler was "serviced by Maria Keller". Its valve "does not ever leak".' },
  });
  const { report } = await research({ outline: [BOILER] });
  expect(report).toContain('"serviced by Maria Keller"');
  expect(report).not.toContain("ever");
});

test("a quotation is checked in single marks too, and an apostrophe is none", async () => {
  const { research } = await researchWith({
    roles: {
      write: () => "Keller's service of the boiler was in March 2024. Its valve 'does not ever leak'.",
    },
  });
  const { report } = await research({ outline: [BOILER] });
  expect(report).toContain("Keller's service");
  expect(report).not.toContain("ever");
});

test("nothing unchecked gets in by way of a refusal, or of a yes", async () => {
  const write = (question) =>
    /^Does/.test(question)
      ? "Yes. The valve does not leak."
      : "Its valve does not leak. The service cost 9,999 euros, but the passages do not say who paid [3].";
  const { research, docs } = await researchWith({ roles: { write } });
  expect((await research({ outline: [BOILER] })).gaps).toEqual(["The passages do not say who paid."]);
  const table = await research({ kind: "table", topic: "Does the valve leak?", in: `${docs}/boiler.txt` });
  expect(textsOf(table)).toEqual(["The valve does not leak."]);
});

test.each([
  [
    "Who may end the lease?",
    ...["tenant", "landlord"].map(
      (party) => `The ${party} may end this lease at any time by giving three months of notice in writing.`,
    ),
  ],
  [
    "谁应当提交履约保证金？",
    ...["甲方应当向乙方", "乙方应当向甲方"].map(
      (parties) => `${parties}在合同签订之日起三十日内提交履约保证金并承担由此产生的全部银行手续费用。`,
    ),
  ],
])("a like clause for another party is no repeat: %s", async (topic, ...clauses) => {
  const { research } = await researchWith({ files: { "terms.txt": ["Terms", ...clauses].join("\n\n") } });
  expect(textsOf(await research({ topic, model: "none", outline: [{ heading: topic }] })).sort()).toEqual(
    clauses.sort(),
  );
});

test("files of one name are told apart by their folders, as are their years, and unread ones are owned up to", async () => {
  const year = (revenue) => `Annual report\n\nRevenue from flour was ${revenue} million euros.`;
  const { research } = await researchWith({
    files: {
      "2023/report.txt": year(4.1),
      "2024/report.txt": year(5.3),
      "2025/report.pdf": "%PDF-1.4 nothing",
    },
  });
  const { report } = await research({ topic: "Compare them", outline: [{ heading: "Revenue from flour" }] });
  expect(report).toMatch(
    /side by side:\*\n\n> .*4\.1 .* — 2023\/report.txt\n\n> .*5\.3 .* — 2024\/report.txt/,
  );
  expect(report).toContain("1. [Annual report (2023/report.txt)]");
  expect(report).toMatch(/did not cover\n[^#]*- Files that could not be read, and are left out: 1/);
});

test("a model's word alone makes no disagreement of sentences that are only akin", async () => {
  const { research, requestsOf } = await researchWith({
    files: {
      "a.txt": "There is no specific treatment for mill fever.",
      "b.txt": "The current treatment and prevention options for mill fever and barn cough are limited.",
    },
  });
  const { report } = await research({ outline: [{ heading: "Treatment of mill fever" }] });
  expect(requestsOf("analyse")).toHaveLength(1);
  expect(report).not.toMatch(/disagree|side by side/);
});

test("two years' figures are set side by side, and never called a disagreement", async () => {
  const { research, docs } = await researchWith({
    files: {
      "2023.txt": "Annual report\n\nRevenue from flour was 4.1 million euros. The board met often.",
      "2024.txt": "Annual report\n\nRevenue from flour was 5.3 million euros. A wheel was mended.",
    },
    roles: { write: () => "Revenue from flour was 5.3 million euros. A wheel was mended." },
  });
  const { report } = await research({
    topic: "Compare these annual reports",
    in: docs,
    outline: [{ heading: "Revenue from flour" }],
  });
  expect(report).toMatch(/side by side:\*\n\n> .*4\.1 million.*\n\n> .*5\.3 million/);
  expect(report).not.toContain("disagree");
});

test("without a model, reports of one kind are compared under the headings that they share", async () => {
  const year = (revenue, staff, extra) =>
    `# Annual report\n\n## Revenue\n\nRevenue was ${revenue} million euros.\n\n## Staff\n\nThe staff numbered ${staff} people.\n\n## ${extra}\n\nLittle happened.`;
  const { research } = await researchWith({
    files: { "2023.md": year(4.1, 31, "Flood"), "2024.md": year(5.3, 38, "Jubilee") },
  });
  const { report, sections } = await research({ topic: "Compare these two annual reports", model: "none" });
  expect(sections.map(({ heading }) => heading)).toEqual(["Revenue", "Staff"]);
  expect(report).toMatch(
    /## Staff\n\n\*.*side by side:\*\n\n> The staff numbered 31 people\. \[1\] — 2023\.md\n\n> The staff numbered 38 people\. \[2\] — 2024\.md\n\n##/,
  );
});

test.each([
  ["It harms the lungs, while the other virus also leads to kidney failure in some cases.", true],
  ["The first causes illness, while the other virus also leads to kidney failure in 12 cases.", false],
  [
    "The first causes illness in Oman, while the other virus also leads to kidney failure in some cases.",
    false,
  ],
  [
    "The first does not cause illness, while the other virus also leads to kidney failure in some cases.",
    false,
  ],
])("whether %j is a repeat", (text, isRepeat) => {
  expect(
    repeats(
      text,
      "The first causes illness, while the other virus also leads to kidney failure in some cases.",
    ),
  ).toBe(isRepeat);
});

test("a model that writes only nonsense still leaves a sourced report", async () => {
  const junk = () => ({ text: "{{{ ![x](http://example.com/x) <b>banana banana", end: "length" });
  const { research } = await researchWith({
    roles: { plan: junk, gaps: junk, analyse: junk, write: junk, revise: junk },
  });
  const done = await research({ topic: "What do my papers say about the rent of the mill?" });
  expect(done.sections.map(({ heading }) => heading)).toEqual(
    expect.arrayContaining(["Overview", "Lease of the mill", "Letter from the agent"]),
  );
  expect(done.report).toContain("> The rent of the mill is 1,577 euros a month.");
  expect(done.report).not.toMatch(/banana|example/);
});

test("an outline that was cut off keeps its whole entries, and loses its repeats", async () => {
  const text = JSON.stringify({
    sections: [RENT, { ...RENT, heading: "2. Again" }, BOILER, OUTLINE[2]],
  }).replace(/,"question":"Which.*/, "");
  const { plan } = await researchWith({ roles: { plan: () => ({ text, end: "length" }) } });
  expect((await plan()).sections).toEqual([RENT, BOILER]);
});

test("without a model it quotes, in the topic's language", async () => {
  const { research, server } = await researchWith();
  const { report } = await research({ topic: "北京的住宿标准", model: "none" });
  expect(report).toMatch(/## 概述\n\n> 北京的住宿标准为每晚550元。 \[1\][^]*## 参考来源\n\n1\. \[差旅制度/);
  expect(server.requests).toEqual([]);
});

test("whatever documents and models wrote stays text, and every mark has its reference", () => {
  const text = fc
    .string({ unit: fc.constantFrom(..."ab 1.)[]()<>!*_`|#\\&;:-=~\n中"), minLength: 1 })
    .map((text) => `${text}x`);
  const source = fc.record({
    path: text.map((name) => `/docs/${name}`),
    page: fc.constantFrom(null, 1, 2),
    quote: text,
  });
  const statement = fc.record({
    text,
    quoted: fc.boolean(),
    sources: fc.array(source, { minLength: 1, maxLength: 3 }),
  });
  const finding = fc.record({
    statements: fc.array(statement, { maxLength: 4 }),
    comparisons: fc.constant([]),
    gaps: fc.array(text, { maxLength: 2 }),
  });
  const sections = fc.array(fc.record({ heading: text, question: text, finding }), {
    minLength: 1,
    maxLength: 3,
  });
  const markdown = new MarkdownIt({ html: true });
  markdown.validateLink = () => true;
  fc.assert(
    fc.property(fc.constantFrom("report", "table"), text, sections, (kind, topic, sections) => {
      const report = compose({ kind, topic }, sections);
      const html = markdown.render(asDocument(kind, report));
      expect(
        html.replace(
          /<\/?(h[12]|p|em|blockquote|[uo]l|li|table|thead|tbody|t[rhd])>|<a href="file:[^"]*">|<\/a>/g,
          "",
        ),
      ).not.toContain("<");
      expect(html.match(/<a /g)?.length ?? 0).toBe(report.citations.length);
      expect(html.match(/<td>/g)?.length ?? 0).toBe(kind === "table" ? 2 * sections.length : 0);
      expect(new Set(report.citations.map(({ path, page }) => `${page} ${path}`)).size).toBe(
        report.citations.length,
      );
      const marks = report.sections.flatMap(({ blocks }) =>
        blocks.flatMap(({ lines = [] }) => lines.flatMap(({ citations }) => citations)),
      );
      expect(new Set(marks)).toEqual(new Set(report.citations.map(({ n }) => n)));
    }),
    { seed: 1, numRuns: 200 },
  );
});
