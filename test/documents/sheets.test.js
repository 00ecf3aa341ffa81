import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { workbook } from "../fixtures/office.js";
import { read, readLines, SEEDED } from "./reading.js";

const number = (v, z) => ({ t: "n", v, z });
const JANUARY_31 = 46418;

describe("workbooks", () => {
  test.each(["xlsx", "xls", "xlsb", "ods"])(
    "%s: every sheet, with its head and row numbers",
    async (type) => {
      const sales = [["销售报表"], ["单位：万元"], [], ["地区", "收入"], ["华东", 12], [], ["华北", 14]];
      const { blocks } = await read(workbook({ Sheet1: sales, Notes: [["Unaudited"]] }, type), "a.bin");
      expect(blocks).toEqual([
        {
          kind: "table",
          sheet: "Sheet1",
          head: ["销售报表", "单位：万元", "地区 | 收入"],
          rows: [
            { text: "华东 | 12", number: 5 },
            { text: "华北 | 14", number: 7 },
          ],
        },
        { kind: "heading", sheet: "Notes", level: 1, text: "Notes" },
        { kind: "table", sheet: "Notes", head: [], rows: [{ text: "Unaudited", number: 1 }] },
      ]);
    },
  );

  test.each([
    [number(JANUARY_31, "m/d/yy"), "2027-01-31"],
    [number(JANUARY_31, 'yyyy"年"m"月"d"日"'), "2027-01-31"],
    [number(JANUARY_31, "yyyy年m月d日"), "2027-01-31"],
    [number(JANUARY_31 + 0.5, "d-mmm-yy h:mm"), "2027-01-31 12:00"],
    [number(0.75, "h:mm"), "18:00"],
    [number(0.125, "0.0%"), "12.5%"],
    [number(1204.5, '"$"#,##0.00'), "$1,204.50"],
    [number(3, '0 "days"'), "3 days"],
    [number(6222021234567890), "6222021234567890"],
    [number(0.1 + 0.2), "0.3"],
  ])("%o is shown as %s", async (cell, shown) => {
    expect(await readLines(workbook({ Sheet1: [[cell]] }), "a.xlsx")).toEqual([shown]);
  });

  test("dates counted from 1904 are right", async () => {
    const file = workbook(
      { Sheet1: [[number(JANUARY_31 - 1462, "m/d/yy")]] },
      "xlsx",
      (book) => (book.Workbook = { WBProps: { date1904: true } }),
    );
    expect(await readLines(file, "a.xlsx")).toEqual(["2027-01-31"]);
  });

  test("a header of two rows is kept whole, and a merged cell is repeated down its rows", async () => {
    const rows = [
      ["Route", "Fares"],
      [null, "Adult", "Child"],
      ["North", 12, 6],
      [null, 14, 7],
    ];
    const file = workbook(
      { Sheet1: rows },
      "xlsx",
      (book) => (book.Sheets.Sheet1["!merges"] = [{ s: { r: 2, c: 0 }, e: { r: 3, c: 0 } }]),
    );
    expect(await readLines(file, "a.xlsx")).toEqual([
      "^ Route | Fares",
      "^ | Adult | Child",
      "North | 12 | 6",
      "North | 14 | 7",
    ]);
  });

  test("a second table on a sheet has its own header", async () => {
    const rows = [["Route", "Fare"], ["North", 12], [], ["Vessel", "Seats"], ["Gull", 80]];
    expect(await readLines(workbook({ Sheet1: rows }), "a.xlsx")).toEqual([
      "^ Route | Fare",
      "North | 12",
      "^ Vessel | Seats",
      "Gull | 80",
    ]);
  });
});

describe("delimited text", () => {
  test.each([
    [
      "a title and decimal commas",
      "Fares, winter\n\nRoute;Fare\nNorth;12,5\nSouth;14,5",
      ["^ Fares, winter", "^ Route | Fare", "North | 12,5", "South | 14,5"],
    ],
    ["a declared separator", "sep=;\r\nRoute;Fare\r\nNorth;007", ["^ Route | Fare", "North | 007"]],
    [
      "a quotation that is never closed",
      'Part,Size\nNail,"5\nBolt,7',
      ["^ Part | Size", 'Nail | "5', "Bolt | 7"],
    ],
    [
      "notes above the header and units below it",
      "Vessel:,Gull\nSeason:,Winter\nRoute,Pier,Distance,Fare\n,,km,EUR\nNorth,A,8,12",
      [
        "^ Vessel: | Gull",
        "^ Season: | Winter",
        "^ Route | Pier | Distance | Fare",
        "^ |  | km | EUR",
        "North | A | 8 | 12",
      ],
    ],
    [
      "wide notes above the header",
      "Do,not,,edit\nRoute,Pier,Vessel,Fare\nNorth,A,Gull,12",
      ["^ Do | not |  | edit", "^ Route | Pier | Vessel | Fare", "North | A | Gull | 12"],
    ],
    ["no header", "North,12\nSouth,14\nWest,16", ["North | 12", "South | 14", "West | 16"]],
  ])("%s", async (_, text, lines) => expect(await readLines(text, "a.csv")).toEqual(lines));

  test("exports that only claim to be Excel files are read", async () => {
    const html = "<table><tr><td>Route<td>Fare<tr><td>North<td>12</table>";
    for (const content of [
      "Route\tFare\nNorth\t12",
      html,
      workbook(
        {
          Sheet1: [
            ["Route", "Fare"],
            ["North", 12],
          ],
        },
        "xlml",
      ),
    ])
      expect(await readLines(content, "a.xls")).toEqual(["^ Route | Fare", "North | 12"]);
  });

  test("every cell survives any delimiter, quoting and line ending", async () => {
    const cell = fc.stringMatching(/^[a-z中][a-z0-9中,;"]{0,6}[a-z]$/);
    const grid = fc.array(fc.tuple(cell, cell, cell), { minLength: 2 });
    const property = fc.asyncProperty(
      grid,
      fc.constantFrom(",", ";", "\t"),
      fc.constantFrom("\n", "\r\n", "\r"),
      async (rows, delimiter, end) => {
        const text = rows
          .map((row) => row.map((value) => `"${value.replaceAll('"', '""')}"`).join(delimiter))
          .join(end);
        expect(await readLines(text, "a.csv")).toEqual(
          rows.map((row, at) => (at ? "" : "^ ") + row.join(" | ")),
        );
      },
    );
    await fc.assert(property, SEEDED);
  });
});
