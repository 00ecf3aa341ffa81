import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { layOut } from "../../src/documents/layout/layout.js";
import { lines, pdf, rows, text } from "../fixtures/pdf.js";
import { linesOf, read, readLines, refusal, SEEDED } from "./reading.js";

const LEFT = [
  "The ferry leaves the harbour at seven in the",
  "morning and calls at both of the islands on",
  "its way north, where it takes on the post and",
  "the milk, and then it turns back towards the",
  "mainland with the tide behind it, so that the",
  "crossing home is shorter by half an hour and",
];
const RIGHT = [
  "the crew have time to wash down the decks",
  "before the evening run begins, which carries",
  "the workers from the yards to their homes on",
  "the far shore and comes back empty unless a",
  "doctor has been called out or a late train has",
  "left some travellers standing on the quay.",
];
const readPage = (...draw) => readLines(pdf([draw]), "a.pdf");

describe("running text", () => {
  test("columns are read one after the other, in whichever order they are drawn", async () => {
    const [left, right] = [lines(LEFT, 72, 100), lines(RIGHT, 320, 100)];
    for (const draw of [[left, right], [right, left], left.flatMap((line, at) => [line, right[at]])])
      expect(await readPage(...draw)).toEqual([[...LEFT, ...RIGHT].join(" ")]);
  });

  test("a footnote does not cut the sentence that passes over it", async () => {
    const page = await readPage(
      lines(LEFT, 72, 100),
      text("1 Except on Sundays.", 72, 185, { size: 7 }),
      lines(RIGHT, 320, 100),
    );
    expect(page).toEqual([[...LEFT, ...RIGHT].join(" "), "1 Except on Sundays."]);
  });

  test("a hyphen at a line's end goes, unless the document spells the word with it", async () => {
    const page = [
      "The non-profit trust was first estab-",
      "lished by the town, and it is a non-",
      "profit body to this day.",
    ];
    expect(await readPage(lines(page, 72, 100))).toEqual([
      "The non-profit trust was first established by the town, and it is a non-profit body to this day.",
    ]);
  });

  test("Chinese in a font that is not embedded is read, and a wrap splits no word", async () => {
    const page = ["本合同自双方签字之日起生效，租赁期", "限为三年，期满后可以协商续约。"];
    expect(await readPage(lines(page, 72, 100))).toEqual([page.join("")]);
  });

  test("ligatures are spelled out, from right to left too", async () => {
    const glyphs = { F: "ﬁ", n: "n", e: "e", s: "س", L: "لا", m: "م" };
    const page = [text("Fne", 72, 100, { font: "mapped" }), text("mLs", 72, 200, { font: "mapped" })];
    expect(await readLines(pdf([page], { glyphs }), "a.pdf")).toEqual(["fine", "سلام"]);
  });

  test("a page set sideways reads the same", async () => {
    const draw = LEFT.map((line, at) => text(line, 100 + at * 12, 700, { degrees: 90 }));
    expect(await readLines(pdf([{ draw, rotate: 90 }]), "a.pdf")).toEqual([LEFT.join(" ")]);
  });

  test("headings nest by size, and a chart's label is not one", async () => {
    const page = await readPage(
      text("Timetable", 72, 60, { size: 18 }),
      text("Winter", 72, 85, { font: "bold" }),
      lines(RIGHT, 72, 100),
      text("Passengers", 72, 220, { font: "bold" }),
      text("400", 72, 250),
    );
    expect(page).toEqual(["# Timetable", "## Winter", RIGHT.join(" "), "Passengers", "400"]);
  });

  test("running headers, page numbers and watermarks are left out", async () => {
    const bodies = [LEFT, RIGHT, LEFT.toReversed(), RIGHT.slice(2)];
    const pages = bodies.map((body, at) => [
      text("Harbour Trust annual report", 72, 40),
      lines(body, 72, 100),
      text(`Page ${at + 7} of 90`, 300, 760),
      text("DRAFT", 200, 500, { size: 60, degrees: 45 }),
    ]);
    const { blocks } = await read(pdf(pages), "a.pdf");
    const textOn = (page) => blocks.flatMap((block) => (block.page === page ? block.text : [])).join(" ");
    expect([1, 2, 3, 4].map(textOn)).toEqual(bodies.map((body) => body.join(" ")));
  });

  test("pages that are alike but for a number keep their text", async () => {
    const pages = [1, 2, 3, 4].map((number) => [text(`Locker ${number} is free.`, 72, 100)]);
    expect(await readLines(pdf(pages), "a.pdf")).toEqual(
      [1, 2, 3, 4].map((number) => `Locker ${number} is free.`),
    );
  });

  test("a form's value stands beside its label", async () => {
    const page = { draw: [text("Vessel:", 72, 100)], fields: [{ value: "海鸥号", x: 130, y: 100 }] };
    expect(await readLines(pdf([page]), "a.pdf")).toEqual(["Vessel: 海鸥号"]);
  });
});

describe("tables", () => {
  const XS = [72, 280, 310, 380, 410];

  test("accounts keep their unit line, header and gaps, on the next page too", async () => {
    const first = [
      text("(in millions)", 72, 80),
      rows(
        [
          ["", "", "2026", "", "2027"],
          ["Fares", "$", "1,204", "$", "1,310"],
          ["Grants", "", "", "", "(45)"],
        ],
        XS,
        100,
      ),
    ];
    const second = rows(
      [
        ["Fuel", "", "310", "", "322"],
        ["Wages", "", "512", "", "540"],
      ],
      XS,
      100,
    );
    const head = ["^ (in millions)", "^ | 2026 | 2027"];
    expect(await readLines(pdf([first, second]), "a.pdf")).toEqual([
      ...head,
      "Fares | $ 1,204 | $ 1,310",
      "Grants |  | (45)",
      ...head,
      "Fuel | 310 | 322",
      "Wages | 512 | 540",
    ]);
  });

  test("a row whose cells wrap stays whole", async () => {
    const page = await readPage(
      rows([["项目", "金额", "说明"]], [72, 200, 300], 100),
      lines(["归属于股东的", "净利润"], 72, 120),
      text("4,648.52", 200, 126),
      lines(["处置固定资", "产的收益"], 300, 120),
      rows([["营业收入", "755.11", "票款"]], [72, 200, 300], 152),
    );
    expect(page).toEqual([
      "^ 项目 | 金额 | 说明",
      "归属于股东的净利润 | 4,648.52 | 处置固定资产的收益",
      "营业收入 | 755.11 | 票款",
    ]);
  });

  test("a table drawn column by column is still read by rows", async () => {
    const page = await readPage(
      lines(["Route of the ferry", "North island pier", "South island pier", "Outer lighthouse"], 72, 100),
      lines(["Fare", "12", "14", "30"], 300, 100),
    );
    expect(page).toEqual([
      "^ Route of the ferry | Fare",
      "North island pier | 12",
      "South island pier | 14",
      "Outer lighthouse | 30",
    ]);
  });
});

test("however a page is arranged, each word comes out exactly once", () => {
  const place = fc.record({
    column: fc.nat(5),
    row: fc.nat(25),
    width: fc.integer({ min: 20, max: 300 }),
    size: fc.constantFrom(8, 10, 10, 10, 16),
    isAmount: fc.boolean(),
  });
  const property = fc.property(fc.array(place, { size: "large" }), (places) => {
    const fragments = places.map(({ column, row, width, size, isAmount }, order) => ({
      text: isAmount ? `${10_000 + order}` : `the word numbered ${10_000 + order}`,
      left: column * 90,
      right: column * 90 + width,
      y: row * 12,
      size,
      font: "regular",
      order,
    }));
    const found =
      linesOf(layOut([{ number: 1, fragments, turned: [] }]))
        .join(" ")
        .match(/\d{5}/g) ?? [];
    expect(found.sort()).toEqual(places.map((_, order) => `${10_000 + order}`));
  });
  fc.assert(property, { ...SEEDED, numRuns: 300 });
});

describe("the file", () => {
  const page = [text("Winter timetable", 72, 60, { size: 20 }), lines(LEFT, 72, 100)];

  test("metadata gives the title, unless a program made it up", async () => {
    const info = { Title: "Ferry times", Author: "Harbour Trust", CreationDate: "D:20270131120000Z" };
    expect(await read(pdf([page], { info }), "a.pdf")).toMatchObject({
      title: "Ferry times",
      author: "Harbour Trust",
      date: "2027-01-31",
    });
    for (const Title of ["Microsoft Word - times.doc", "Untitled-1"])
      expect((await read(pdf([page], { info: { Title } }), "a.pdf")).title).toBe("Winter timetable");
  });

  test("a locked file opens only with its password", async () => {
    const locked = pdf([page], { password: "tide" });
    await expect(read(locked, "a.pdf")).rejects.toMatchObject(refusal("needs-password", /locked/));
    await expect(read(locked, "a.pdf", { password: "ebb" })).rejects.toMatchObject(
      refusal("needs-password", /does not open/),
    );
    expect(await readLines(locked, "a.pdf", { password: "tide" })).toContain(LEFT.join(" "));
    expect(await readLines(pdf([page], { password: "" }), "a.pdf")).toContain(LEFT.join(" "));
  });

  test("a blank page needs no OCR, and a page of meaningless codes does", async () => {
    expect((await read(pdf([page, []]), "a.pdf")).needsOcr).toBeUndefined();
    const garbled = pdf([[text("ab".repeat(20), 72, 100, { font: "mapped" })]], {
      glyphs: { a: "\ue001", b: "\ue002" },
    });
    expect(await read(garbled, "a.pdf")).toMatchObject({ blocks: [], needsOcr: true });
  });
});
