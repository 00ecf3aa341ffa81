import { describe, expect, test } from "vitest";
import { numeral } from "../../src/documents/office/numerals.js";
import { doc, docx, openDocument, paragraph, pptx, run, shape } from "../fixtures/office.js";
import { linesOf, read, readLines } from "./reading.js";

describe("DOCX", () => {
  const level = (depth, format, label, more = "") =>
    `<w:lvl w:ilvl="${depth}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${label}"/>${more}</w:lvl>`;
  const inList = (list, depth) => `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${list}"/></w:numPr>`;
  const numbering = (...levels) =>
    `<w:abstractNum w:abstractNumId="0">${levels.join("")}</w:abstractNum>
    <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
    <w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>`;

  test("automatic numbers count by level, and restart where told", async () => {
    const body = [
      [1, 0],
      [1, 1],
      [1, 1],
      [1, 0],
      [1, 1],
      [2, 0],
      [2, 0],
    ].map((place) => paragraph("x", inList(...place)));
    const file = docx(body.join(""), {
      numbering: numbering(level(0, "decimal", "%1."), level(1, "decimal", "%1.%2")),
    });
    expect(await readLines(file, "a.docx")).toEqual([
      "1. x",
      "1.1 x",
      "1.2 x",
      "2. x",
      "2.1 x",
      "7. x",
      "8. x",
    ]);
  });

  test("a style gives its heading level and number, and articles count on through chapters", async () => {
    const styles = `<w:style w:styleId="1"><w:name w:val="章"/><w:pPr>${inList(1, 0)}<w:outlineLvl w:val="0"/></w:pPr></w:style>`;
    const chapter = paragraph("总则", '<w:pStyle w:val="1"/>') + paragraph("内容", inList(1, 1)).repeat(6);
    const levels = [
      level(0, "chineseCounting", "第%1章"),
      level(1, "chineseCountingThousand", "第%2条", '<w:lvlRestart w:val="0"/>'),
    ];
    const lines = await readLines(
      docx(chapter.repeat(2), { styles, numbering: numbering(...levels) }),
      "a.docx",
    );
    expect([lines[0], lines[7], lines.at(-1)]).toEqual(["# 第一章 总则", "# 第二章 总则", "第十二条 内容"]);
  });

  test.each([
    [20, "chineseCounting", "二十"],
    [105, "chineseCounting", "一百零五"],
    [110, "chineseCounting", "一百一十"],
    [14, "lowerRoman", "xiv"],
    [28, "upperLetter", "BB"],
  ])("%i in %s is %s", (number, format, shown) => expect(numeral(number, format)).toBe(shown));

  test("footnotes, insertions and one copy of a text box are in; deletions and field codes are out", async () => {
    const box = `<w:txbxContent>${paragraph("In the box.")}</w:txbxContent>`;
    const body = `<w:p>${run("The fare is ")}<w:del><w:r><w:delText>ten</w:delText></w:r></w:del><w:ins>${run("twelve.")}</w:ins>
      <w:r><w:instrText>PAGEREF a</w:instrText><w:footnoteReference w:id="2"/></w:r>
      <w:r><mc:AlternateContent><mc:Choice>${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback></mc:AlternateContent></w:r></w:p>`;
    const file = docx(body, { footnotes: `<w:footnote w:id="2">${paragraph("One way.")}</w:footnote>` });
    expect(await readLines(file, "a.docx")).toEqual(["The fare is twelve.", "One way.", "In the box."]);
  });

  test("a table takes its unit line, and repeats a cell that spans rows", async () => {
    const cell = (text, settings = "") => `<w:tc><w:tcPr>${settings}</w:tcPr>${paragraph(text)}</w:tc>`;
    const rows = [
      cell("地区") + cell("收入"),
      cell("华东", '<w:vMerge w:val="restart"/>') + cell("12"),
      cell("", "<w:vMerge/>") + cell("14"),
    ];
    const file = docx(
      `${paragraph("单位：万元")}<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join("")}</w:tbl>`,
    );
    expect(await readLines(file, "a.docx")).toEqual([
      "^ 单位：万元",
      "^ 地区 | 收入",
      "华东 | 12",
      "华东 | 14",
    ]);
  });

  test("title, author and date are kept", async () => {
    const core =
      "<dc:title>Lease</dc:title><dc:creator>Harbour Trust</dc:creator><dcterms:created>2027-01-31T09:00:00Z</dcterms:created>";
    const document = await read(docx(paragraph("x"), {}, { "docProps/core.xml": core }), "a.wps");
    expect(document).toMatchObject({ title: "Lease", author: "Harbour Trust", date: "2027-01-31" });
  });
});

test("an old Word file is read under any name", async () => {
  const file = doc("“租赁合同”\rThe term is three years.\r", { title: "Lease" });
  for (const name of ["a.doc", "a.docx", "a.wps"]) {
    const document = await read(file, name);
    expect([document.title, ...linesOf(document)]).toEqual([
      "Lease",
      "“租赁合同”",
      "The term is three years.",
    ]);
  }
});

test("slides come in the show's order, with notes and charts, and without masters or numbers", async () => {
  const points = (...values) =>
    values.map((value, at) => `<c:pt idx="${at}"><c:v>${value}</c:v></c:pt>`).join("");
  const chart = `<c:ser><c:tx>${points("Fares")}</c:tx><c:cat>${points("May", "June")}</c:cat><c:val>${points(12, 14)}</c:val></c:ser>`;
  const document = await read(
    pptx([
      {
        shapes: `<p:grpSp>${shape("Body")}</p:grpSp>${shape("First", "title")}${shape("1", "sldNum")}`,
        notes: shape("Speak slowly."),
      },
      { shapes: shape("Second", "title"), chart },
    ]),
    "a.pptx",
  );
  expect(linesOf(document)).toEqual([
    "# First",
    "Body",
    "Speak slowly.",
    "# Second",
    "^ | Fares",
    "May | 12",
    "June | 14",
  ]);
  expect(document.blocks.map((block) => block.slide)).toEqual([1, 1, 1, 2, 2]);
});

describe("OpenDocument", () => {
  test("a text keeps its numbers, notes and tables, and not its deletions", async () => {
    const styles =
      '<text:list-style style:name="L"><text:list-level-style-number style:num-format="a" style:num-suffix=")"/></text:list-style>';
    const row = (...cells) =>
      `<table:table-row>${cells.map((text) => `<table:table-cell><text:p>${text}</text:p></table:table-cell>`).join("")}</table:table-row>`;
    const body = `<text:tracked-changes><text:p>Gone</text:p></text:tracked-changes><text:h text:outline-level="2">Fares</text:h>
      <text:p>Pay<text:s/>first.<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>In cash.</text:p></text:note-body></text:note></text:p>
      <text:list text:style-name="L">${"<text:list-item><text:p>Item</text:p></text:list-item>".repeat(2)}</text:list>
      <table:table>${row("Route", "Fare")}${row("North", 12)}</table:table>`;
    expect(await readLines(openDocument(body, { styles }), "a.odt")).toEqual([
      "## Fares",
      "Pay first.",
      "In cash.",
      "a) Item",
      "b) Item",
      "^ Route | Fare",
      "North | 12",
    ]);
  });

  test("a presentation knows its slides", async () => {
    const slide =
      '<draw:page><draw:frame presentation:class="title"><text:p>Fares</text:p></draw:frame></draw:page>';
    const { blocks } = await read(openDocument(slide.repeat(2), { kind: "presentation" }), "a.odp");
    expect(blocks).toEqual([1, 2].map((slide) => ({ kind: "heading", level: 1, text: "Fares", slide })));
  });
});

describe("RTF", () => {
  test("each font has its own encoding", async () => {
    const rtf = String.raw`{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset134 SimSun;}}\f0 caf\'e9 {\f1\'ba\'cf\'cd\'ac} \u28193?\u-28818?\par}`;
    expect(await readLines(rtf, "a.doc")).toEqual(["café 合同 渡轮"]);
  });

  test("headings, numbers, footnotes and tables are in; headers, pictures and deletions are out", async () => {
    const document = await read(
      String.raw`{\rtf1{\info{\title Lease}{\creatim\yr2027\mo1\dy31}}{\header Draft\par}{\*\generator Writer}
\pard\outlinelevel0{\listtext 4.2\tab}Fares\par\pard Pay {\deleted late}first.{\footnote In cash.}{\pict 89504e}\par
\trowd\pard\intbl Route\cell Fare\cell\row\trowd North\cell 12\cell\row\pard End}`,
      "a.rtf",
    );
    expect(linesOf(document)).toEqual([
      "# 4.2 Fares",
      "Pay first.",
      "In cash.",
      "^ Route | Fare",
      "North | 12",
      "End",
    ]);
    expect(document).toMatchObject({ title: "Lease", date: "2027-01-31" });
  });
});
