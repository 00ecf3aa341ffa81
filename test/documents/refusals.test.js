import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ReadError } from "../../src/documents/document.js";
import { MAX_FILE_BYTES, MAX_PAGES } from "../../src/documents/limits.js";
import { readDocument } from "../../src/documents/read.js";
import { compound, doc, docx, epub, openDocument, paragraph, workbook, zip } from "../fixtures/office.js";
import { pdf, text } from "../fixtures/pdf.js";
import { read, refusal, SEEDED } from "./reading.js";

const stream = Buffer.alloc(64);
const noise = Buffer.from(Array.from({ length: 4000 }, (_, at) => (at * at * 31 + at) % 251));
const word = docx(paragraph("The term is three years."));

/** An archive whose directory says that its one part unpacks to `size` bytes. */
function swollen(size) {
  const file = zip({ "xl/workbook.xml": randomBytes(size / 1024) });
  file.writeUInt32LE(size, file.lastIndexOf("PK\x01\x02") + 24);
  return file;
}

test.each([
  [
    "a private key by any name",
    "a.txt",
    Buffer.from("-----BEGIN OPENSSH PRIVATE KEY-----\nabc"),
    "unsupported",
    /private key/,
  ],
  [
    "a locked workbook",
    "a.xlsx",
    compound({ EncryptedPackage: stream }),
    "needs-password",
    /Save a copy without/,
  ],
  ["a locked Word 97 file", "a.doc", doc("x\r", { isLocked: true }), "needs-password", /locked/],
  [
    "a locked ODT",
    "a.odt",
    openDocument("", { files: { "META-INF/manifest.xml": "<m:encryption-data/>" } }),
    "needs-password",
    /locked/,
  ],
  [
    "an old presentation",
    "a.ppt",
    compound({ "PowerPoint Document": stream }),
    "unsupported",
    /Save it as PPTX/,
  ],
  [
    "a protected book",
    "a.epub",
    epub(["x"], { "META-INF/encryption.xml": '<CipherReference URI="a.xhtml"/>' }),
    "unsupported",
    /DRM/,
  ],
  ["an archive", "a.zip", zip({ "a.txt": "x" }), "unsupported", /Unpack it/],
  ["binary data", "a.txt", noise, "unsupported", /save it as PDF/],
  ["a file of zeros", "a.txt", Buffer.alloc(4096), "unsupported", /cannot read/],
  ["half a Word file", "a.docx", word.subarray(0, 200), "failed", /damaged or incomplete/],
  ["half a PDF", "a.pdf", pdf([[]]).subarray(0, 100), "failed", /damaged or incomplete/],
  ["half a notebook", "a.ipynb", '{"cells": [', "failed", /not valid JSON/],
  ["an empty PDF", "a.pdf", "", "failed", /empty/],
  [
    "an archive that unpacks too large",
    "a.xlsx",
    swollen(2 ** 31),
    "failed",
    /2,048 MB of unpacked data; the limit is 1,024/,
  ],
  [
    "too many pages",
    "a.pdf",
    pdf(Array(MAX_PAGES + 1).fill([])),
    "failed",
    /20,001 pages; the limit is 20,000/,
  ],
  [
    "data nested too deep",
    "a.json",
    "[".repeat(5000) + "]".repeat(5000),
    "failed",
    /nested data; the limit is 1,000/,
  ],
  ["markup nested too deep", "a.html", "<div>".repeat(5000), "failed", /nested markup; the limit is 1,000/],
])("%s is refused with its cause", async (_, name, content, status, message) => {
  await expect(read(content, name)).rejects.toMatchObject(refusal(status, message));
});

test("a file that is too large is refused unread", async () => {
  await expect(readDocument(new Uint8Array(MAX_FILE_BYTES + 1), { name: "a.txt" })).rejects.toMatchObject(
    refusal("failed", /the limit is 512/),
  );
});

test("markup nested just within the limit is read", async () => {
  expect((await read(`${"<div>".repeat(990)}Deep`, "a.html")).blocks).toEqual([
    { kind: "paragraph", text: "Deep" },
  ]);
});

test("an empty note is an empty document", async () => {
  expect((await read("", "a.md")).blocks).toEqual([]);
});

test("a damaged file gives blocks or a ReadError, and its bytes are left alone", async () => {
  const files = [
    word,
    pdf([[text("Three years.", 72, 100)]]),
    workbook({ Fares: [["North", 12]] }),
    epub(["<p>Out.</p>"]),
    Buffer.from("{\\rtf1 Three {\\b years}.}"),
  ];
  const property = fc.asyncProperty(
    fc.constantFrom(...files),
    fc.nat(),
    fc.nat(255),
    async (file, at, byte) => {
      const damaged = Uint8Array.from(file).with(at % file.length, byte);
      const copy = damaged.slice();
      const outcome = await readDocument(damaged, { name: "a" }).catch((error) => error);
      expect(outcome instanceof ReadError || Array.isArray(outcome.blocks)).toBe(true);
      expect(Buffer.compare(damaged, copy)).toBe(0);
    },
  );
  await fc.assert(property, SEEDED);
});

test("a PDF is read in a process that looks like Electron's utility process", () => {
  const script = `
    process.versions.electron = "43.0.0";
    process.type = "utility";
    const { readDocument } = await import(${JSON.stringify(new URL("../../dist/documents/read.js", import.meta.url))});
    const { blocks } = await readDocument((await import("node:fs")).readFileSync(0), { name: "a.pdf" });
    console.log(process.type, blocks[0].text);`;
  const input = pdf([[text("租赁合同", 72, 100)]]);
  expect(
    String(execFileSync(process.execPath, ["--input-type=module", "-e", script], { input })).trim(),
  ).toBe("utility 租赁合同");
});
