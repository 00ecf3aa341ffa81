import { expect, test } from "vitest";
import { docx, openDocument, pptx, run, shape } from "../fixtures/office.js";
import { pdf, text } from "../fixtures/pdf.js";
import { readLines } from "./reading.js";

const raisedRun = (words) =>
  `<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>${words}</w:t></w:r>`;
const styles = `<style:style style:name="T1"><style:text-properties style:text-position="super 58%"/></style:style>`;

/** Each writes `base`, and `raised` just after it. A digit of a PDF is 5.56 points wide. */
const FORMATS = {
  html: (base, raised) => `<p>${base}<sup>${raised}</sup>`,
  md: (base, raised) => `${base}<sup>${raised}</sup>`,
  docx: (base, raised) => docx(`<w:p>${run(base)}${raisedRun(raised)}</w:p>`),
  pptx: (base, raised) =>
    pptx([{ shapes: shape(`${base}</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>${raised}`) }]),
  odt: (base, raised) =>
    openDocument(`<text:p>${base}<text:span text:style-name="T1">${raised}</text:span></text:p>`, { styles }),
  rtf: (base, raised) => String.raw`{\rtf1 ${base}{\super ${raised}}\par}`,
  pdf: (base, raised) => pdf([[text(base, 72, 100), text(raised, 72 + 5.56 * base.length, 96, { size: 7 })]]),
};

test.each(Object.keys(FORMATS))(
  "in %s, a power or a note's mark does not run into its number",
  async (type) => {
    const read = (...parts) => readLines(FORMATS[type](...parts), `a.${type}`);
    expect(await read("10", "6")).toEqual(["10^6"]);
    expect(await read("10", "-12")).toEqual(["10^-12"]);
    expect(await read("21", "st")).toEqual(["21st"]);
  },
);
