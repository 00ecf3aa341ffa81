import { describe, expect, test } from "vitest";
import { mail } from "../fixtures/mail.js";
import { docx, epub, paragraph } from "../fixtures/office.js";
import { linesOf, read, readLines } from "./reading.js";

const PROSE = "The ferry leaves the harbour at seven each morning and calls at both islands.";

describe("HTML", () => {
  const links = ["Home", "News", "Shop"].map((name) => `<li><a href="/${name}">${name}</a>`).join("");

  test("navigation, scripts and hidden text are left out", async () => {
    const document = await read(
      `<!doctype html><title>Ferry times</title><meta name="author" content="Harbour Trust"><script>track()</script>
      <a href="#text">Skip to content</a><nav>Menu</nav><ul>${links}</ul>
      <main><h1>Winter</h1><p>${PROSE}<p hidden>Secret<p>One<br>way &amp; <b>b</b>ack</main><footer>Copyright</footer>`,
      "saved",
    );
    expect(linesOf(document)).toEqual(["# Winter", PROSE, "One\nway & back"]);
    expect(document).toMatchObject({ title: "Ferry times", author: "Harbour Trust" });
  });

  test("bookmarks and a restaurant's menu are content", async () => {
    expect(await readLines(`<ul>${links}</ul>`, "a.html")).toEqual(["Home", "News", "Shop"]);
    expect(await readLines(`<p>${PROSE}<div class="menu">Fish soup</div>`, "a.html")).toEqual([
      PROSE,
      "Fish soup",
    ]);
  });

  test("a table keeps its caption and spans, inside one that only lays out the page", async () => {
    const table =
      "<table><caption>Fares</caption><tr><th>Route<th>Fare<tr><td rowspan=2>North<td>12<tr><td>14</table>";
    expect(await readLines(`<table><tr><td>${PROSE}<td>${table}</table>`, "a.html")).toEqual([
      PROSE,
      "^ Fares",
      "^ Route | Fare",
      "North | 12",
      "North | 14",
    ]);
  });

  test("a wrong declaration of the encoding does no harm", async () => {
    expect(await readLines('<meta charset="gb2312"><p>租赁合同', "a.html")).toEqual(["租赁合同"]);
  });
});

test("a book's chapters come in reading order", async () => {
  const document = await read(epub(["<h1>Ebb</h1><p>Out.</p>", "<h1>Flood</h1><p>In.</p>"]), "a.epub");
  expect(linesOf(document)).toEqual(["# Ebb", "Out.", "# Flood", "In."]);
  expect(document).toMatchObject({ title: "Tides", date: "2027-01-31" });
});

describe("mail", () => {
  test("the envelope, the body and each attachment are read, and one that cannot be says so", async () => {
    const attachments = {
      "lease.docx": docx(paragraph("Three years.")),
      "tool.exe": Buffer.from([77, 90, 144, 0, 3, 0, 0, 0, 4, 0, 0, 0, 255, 255, 0, 0]),
    };
    const document = await read(mail("<p>请查收。</p>", attachments), "message");
    expect(document).toMatchObject({ title: "一月账单", author: "Accounts", date: "2027-01-31" });
    expect(linesOf(document)).toEqual([
      "# 一月账单",
      "From: Accounts <accounts@example.com>\nTo: office@example.com\nDate: 2027-01-31",
      "请查收。",
      "# Attachment: lease.docx",
      "Three years.",
      "# Attachment: tool.exe",
      expect.stringMatching(/^This attachment was not read/),
    ]);
  });

  test("mails within mails are read to a limit", async () => {
    const nest = (depth) => (depth ? mail("Forwarded", { "inner.eml": nest(depth - 1) }) : mail("Innermost"));
    expect(await readLines(nest(3), "a.eml")).toContain("Innermost");
    expect((await readLines(nest(11), "a.eml")).at(-1)).toMatch(/levels of attachments; the limit is 10/);
  });
});
