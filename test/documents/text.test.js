import fc from "fast-check";
import { encode } from "iconv-lite";
import { describe, expect, test } from "vitest";
import { linesOf, read, readLines, SEEDED } from "./reading.js";

const PROSE =
  "The ferry leaves the harbour at seven each morning and calls at both islands before it turns back with the post, which is sorted on board by the two deckhands while the passengers sleep below.";
const wrap = (text, width) => text.replace(new RegExp(`(.{1,${width}})( |$)`, "g"), "$1\n");
const BLOB = Buffer.from(Array.from({ length: 600 }, (_, at) => (at * 37) % 256)).toString("base64");

describe("encodings", () => {
  test.each([
    ["utf-8", "合同金额为人民币一百万元 café"],
    ["utf-16le", "合同金额为人民币一百万元 café"],
    ["utf-16be", "合同金额为人民币一百万元 café"],
  ])("%s with a byte order mark", async (encoding, text) => {
    expect(await readLines(encode(text, encoding, { addBOM: true }), "a.txt")).toEqual([text]);
  });

  test.each([
    ["gbk", "合同金额为人民币一百万元"],
    ["big5", "會議記錄：下週三開會討論預算"],
    ["shift_jis", "会議は水曜日の午後です"],
    ["windows-1252", "The café’s price is 5 €"],
    ["windows-1252", "Müller"],
    ["utf-16le", "There is no mark at the start of this file"],
  ])("%s: %s", async (encoding, text) => {
    expect(await readLines(encode(text, encoding), "a.txt")).toEqual([text]);
  });

  test.each([
    ["gbk", "日期,收入,支出"],
    ["gbk", "月份,销售额,利润"],
    ["big5", "日期,收入,支出"],
    ["big5", "學號,語文,數學"],
    ["windows-1252", "Day,Rent in €,Heating"],
  ])("a header in %s over many rows of numbers: %s", async (encoding, header) => {
    const file = encode(`${header}\n${"2027-01-31,12,14\n".repeat(500)}`, encoding);
    expect((await readLines(file, "a.csv"))[0]).toBe(`^ ${header.replaceAll(",", " | ")}`);
  });

  test.each(["utf-8", "gbk"])("%s after a long start in ASCII", async (encoding) => {
    const lines = await readLines(
      encode(`${"All is well.\n".repeat(30_000)}合同金额为人民币一百万元`, encoding),
      "a.txt",
    );
    expect(lines.at(-1)).toBe("合同金额为人民币一百万元");
  });
});

describe("plain text", () => {
  test.each([50, 72, 100])("wrapped at %i columns reads as it does unwrapped", async (width) => {
    const wrapped = `${wrap(PROSE, width)}\n${wrap(PROSE, width)}`.replaceAll("\n", "\r\n");
    expect(await readLines(wrapped, "a.txt")).toEqual([PROSE, PROSE]);
  });

  test("a line for each paragraph, a list and a log keep their lines", async () => {
    const log = Array.from(
      { length: 9 },
      (_, at) => `2027-01-0${at + 1} 10:00 backup of the archive finished`,
    );
    for (const lines of [[PROSE, PROSE, PROSE], ["milk", "eggs", "flour"], log])
      expect(await readLines(lines.join("\n"), "a.txt")).toEqual(lines);
  });

  test("wrapped Chinese gains no spaces, and an indent starts a paragraph", async () => {
    const paragraph = "本合同自双方签字之日起生效租赁期限为三年期满后可以协商续约".repeat(3) + "。";
    const wrapped = `\u3000\u3000${paragraph}`.replace(/.{24}/g, "$&\n");
    expect(await readLines(`${wrapped}\n${wrapped}`, "a.txt")).toEqual([paragraph, paragraph]);
  });

  test("only a short first line that stands alone is a title", async () => {
    expect((await read(`Ferry times\n\n${PROSE}`, "a.txt")).title).toBe("Ferry times");
    expect((await read(`${PROSE}\n\n${PROSE}`, "Ferry times.txt")).title).toBeUndefined();
  });

  test("no word is lost, changed or moved", async () => {
    const word = fc.stringMatching(/^[a-zA-Z0-9é]{1,9}[.,]?$/);
    const space = fc.constantFrom(" ", " ", " ", " ", " ", " ", " ", " ", "\n", "\r\n", "\n\n", "\n  ", "\t");
    const property = fc.asyncProperty(
      fc.array(fc.tuple(word, space), { minLength: 1, size: "large" }),
      async (pairs) => {
        const lines = await readLines(pairs.flat().join(""), "a.txt");
        expect(lines.join(" ").split(/\s+/)).toEqual(pairs.map(([word]) => word));
      },
    );
    await fc.assert(property, SEEDED);
  });

  test("encoded data is left out, but a gene's sequence is not", async () => {
    const gene = "GATTACA".repeat(40);
    const text = `Before\n\n${BLOB.replace(/.{76}/g, "$&\n")}\n\n${gene}`;
    expect((await readLines(text, "a.txt")).join(" ")).toBe(`Before ${gene}`);
  });

  test("source code keeps its lines", async () => {
    const code = "def total(rows):\n    return sum(rows)";
    expect((await read(code, "a.py")).blocks).toEqual([{ kind: "code", text: code }]);
  });
});

describe("Markdown", () => {
  test("front matter gives the title, the date and the tags", async () => {
    const document = await read(
      "---\ntitle: Ferry times\ndate: 2027-01-31\ntags: [travel, 渡轮]\n---\n# Winter",
      "a.md",
    );
    expect(document).toMatchObject({ title: "Ferry times", date: "2027-01-31" });
    expect(linesOf(document)).toEqual([
      "title: Ferry times\ndate: 2027-01-31\ntags: travel, 渡轮",
      "# Winter",
    ]);
  });

  test("markup goes and words stay", async () => {
    const source = `## Fares\n\nA **List<Fare>** of\n[fares](fares.md) 单程\n票价 ![map](data:image/png;base64,${BLOB})\n\n3. Pay\n4. Board\n\n单位：元\n\n| Route | Fare |\n|-|-|\n| North | 12 |\n\n\`\`\`\na\n  b\n\`\`\`\n\n[^1]: Ibid.`;
    expect(await readLines(source, "a.md")).toEqual([
      "## Fares",
      "A List<Fare> of fares 单程票价 map",
      "3. Pay",
      "4. Board",
      "^ 单位：元",
      "^ Route | Fare",
      "North | 12",
      "a\n  b",
      "[^1]: Ibid.",
    ]);
  });
});

describe("JSON", () => {
  test("each record is a block, and numbers stay as written", async () => {
    const json = '{"orders":[{"id":9007199254740993,"price":1.50,"tags":["a","\\u6e21"]},{"id":2}]}';
    expect(await readLines(json, "a.json")).toEqual([
      "orders.id: 9007199254740993\norders.price: 1.50\norders.tags: a, 渡",
      "orders.id: 2",
    ]);
    expect(await readLines('{"a":1}\n{"a":2}\n', "a.jsonl")).toEqual(["a: 1", "a: 2"]);
  });

  test("JSON with comments is read as code", async () => {
    expect(await readLines('{ // note\n"a": 1 }', "a.json")).toEqual(['{ // note\n"a": 1 }']);
  });

  test("a notebook gives its cells and printed output, without pictures", async () => {
    const cells = [
      { cell_type: "markdown", source: ["# Fares\n", "By route."] },
      {
        cell_type: "code",
        source: "print(12)",
        outputs: [{ text: ["\x1b[1m12\x1b[0m\n"] }, { data: { "image/png": BLOB } }],
      },
    ];
    expect(await readLines(JSON.stringify({ nbformat: 4, cells }), "a.ipynb")).toEqual([
      "# Fares",
      "By route.",
      "print(12)",
      "12",
    ]);
  });
});
