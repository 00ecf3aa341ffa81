import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { filler, searchable } from "./support.js";

const COMPANIES = ["Northgate", "Bluefield", "Ironbark"];
const YEARS = [2021, 2022, 2023];
const figure = (company, year) => (COMPANIES.indexOf(company) + 1) * 1000 + (year % 100);

/** Alike but for the cover and the figures. As in real ones, the statements name neither company nor measure. */
const report = (company, year) => `# Annual report

${company} Holdings, for the year ended 31 December ${year}.

${`${company} is a carrier. ${company} thanks its staff.\n\n${filler(4)}\n\n`.repeat(6)}
## Balance sheet

(in millions)

| Item | ${year} | ${year - 1} |
| --- | --- | --- |
| Total current assets | ${figure(company, year)} | 1 |
| Total current liabilities | 500 | 2 |
`;

test.each([
  ["their names", (company, year) => `${company.toUpperCase()}_${year}_10K.md`],
  ["their covers alone", (company, year) => `${figure(company, year) * 7919}.md`],
])("among near-identical reports, a question draws on the one that it names by %s", async (_, nameOf) => {
  const all = COMPANIES.flatMap((company) => YEARS.map((year) => [company, year]));
  const { search } = await searchable(
    Object.fromEntries(all.map((each) => [nameOf(...each), report(...each)])),
  );
  for (const [company, year] of all) {
    const [best] = (await search(`What was ${company}'s working capital in FY${year}?`)).passages;
    expect(basename(best.path)).toBe(nameOf(company, year));
    expect(best.text).toContain(`Total current assets | ${figure(company, year)}`);
  }
  const both = await search("Compare the total current assets of Northgate and Ironbark in 2022");
  for (const company of ["Northgate", "Ironbark"])
    expect(both.passages.map(({ text }) => text).join()).toContain(`assets | ${figure(company, 2022)}`);
});

test("a file can be asked for by a name that is nowhere in its text", async () => {
  const { best } = await searchable({
    "kiln log.txt": "Fired on Monday at 900 degrees.",
    "other.txt": "It was fired on Friday, according to the log.",
  });
  expect((await best("When was it fired, according to the kiln log?"))[0]).toBe("kiln log.txt");
});

test("a bibliography ranks below the text that it serves, unless references are asked for", async () => {
  const { best } = await searchable({
    "list.txt":
      "Ames, A., Bell, B., Tidal erosion of dunes. Coasts 12(3): 45-67. Cole, C., Dunn, D., Tidal erosion. Shores 4: 1-9.",
    "text.txt":
      "We measured how far the dunes had moved, and put most of it down to tidal erosion in the two winter months.",
  });
  expect((await best("tidal erosion"))[0]).toBe("text.txt");
  expect((await best("references on tidal erosion"))[0]).toBe("list.txt");
});

test("follows what the first passage mentions to the document that has the rest", async () => {
  const towns = ["Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel"];
  const { search } = await searchable({
    "1.txt": "Copper Lantern\n\nThe Copper Lantern prize was founded by Marsh Mutual in 1950.",
    "2.txt": "Marsh Mutual\n\nMarsh Mutual is an insurer whose headquarters stand by the estuary.",
    ...Object.fromEntries(
      towns.map((town) => [`${town}.txt`, `${town} Bank\n\nThe company has its headquarters in ${town}.`]),
    ),
  });
  const { passages, candidates } = await search(
    "Where are the headquarters of the company that founded the Copper Lantern prize?",
  );
  expect(passages.map(({ path }) => basename(path))).toEqual(expect.arrayContaining(["1.txt", "2.txt"]));
  expect(candidates.find(({ path }) => path.endsWith("2.txt")).reasons).toContain("followed");
});

test("a passage that following turns up is sent only if it supplies something", async () => {
  const { search } = await searchable({
    "club.md": `# Marsh Rowing Club\n\nThe Marsh Rowing Club charges a fee of 40 euros.\n\n## Boats\n\n${filler(3)}`,
  });
  const { passages } = await search("How high is the fee?");
  expect(passages).toHaveLength(1);
  expect(passages[0].text).not.toContain("Note 2");
});

test.each([undefined, "b.md"])(
  "a clause comes with the passage that names its subject, in %s",
  async (only) => {
    const lease = (place, deposit) =>
      `This lease is of the flat at ${place}. ${filler(1)}\n\nA deposit of ${deposit} is paid. ${filler(1)}`;
    const { search, docs } = await searchable({
      "a.md": "Maple Street, Bristol: the deposit for that flat was 1400.",
      "b.md": `${lease("Willow Road, Leeds", 1800)}\n\n${filler(30)}`,
    });
    const question = "What is the deposit for the flat at Willow Road, Leeds?";
    const { passages, candidates } = await search(question, { in: only && join(docs, only) });
    expect(candidates.find(({ text }) => text.includes("1800")).reasons).toContain("followed");
    expect(passages.map(({ text }) => text).join()).toMatch(/Leeds[^]*1800/);
  },
);
