import { buffer } from "node:stream/consumers";
import PDFDocument from "pdfkit";
import { LecternError } from "../../base/errors.js";
import type { Report, ResearchKind } from "../research.js";
import { type Face, systemFaces } from "./fonts.js";
import { type Element, layoutOf } from "./layout.js";

const MARGIN = 64;
const COLOURS = { ink: "#1f2426", faint: "#62686c", accent: "#0c6e64" };
/** In points. */
const STYLES: Record<
  Element["type"],
  { size: number; before: number; indent?: number; bold?: boolean; faint?: boolean }
> = {
  title: { size: 20, before: 0, bold: true },
  heading: { size: 13, before: 16, bold: true },
  paragraph: { size: 10.5, before: 6 },
  quotation: { size: 10.5, before: 6, indent: 16 },
  note: { size: 10.5, before: 6, faint: true },
  item: { size: 10.5, before: 4 },
  reference: { size: 9.5, before: 4 },
};
/** A heading starts a new page rather than end one. */
const ROOM_AFTER_HEADING = 70;
/** A stray symbol may stand as a question mark, but not a language. */
const MOST_MISSING_LETTERS = 0.02;

interface Stretch {
  text: string;
  /** An address, or the number of a reference. */
  target?: string | number;
}

function stretchesOf(element: Element): Stretch[] {
  if (element.type === "reference")
    return [{ text: `[${element.n}] ` }, { text: element.text, target: element.url }];
  if ("text" in element) return [{ text: element.type === "item" ? `•  ${element.text}` : element.text }];
  return element.lines.flatMap(({ text, citations }) => [
    { text: element.type === "quotation" ? `“${text}” ` : `${text} ` },
    ...citations.map((n) => ({ text: `[${n}]`, target: n })),
    { text: element.from ? ` — ${element.from}` : " " },
  ]);
}

/** Cuts a text wherever the face must change. Undefined stands for one that is not installed. */
function runsOf(text: string, faces: Face[]): { text: string; face?: Face }[] {
  const runs: { text: string; face?: Face }[] = [];
  for (const character of text.normalize("NFC").replace(/\s/g, " ").replace(/\p{C}/gu, "")) {
    const last = runs.at(-1);
    const face =
      character === " " && last?.face?.has(" ") ? last.face : faces.find((face) => face.has(character));
    if (last && last.face === face) last.text += character;
    else runs.push({ text: character, face });
  }
  return runs;
}

/** The report with its fonts embedded. A mark leads to its reference, and a reference to its file's page. */
export async function asPdf(kind: ResearchKind, report: Report, faces = systemFaces()): Promise<Uint8Array> {
  const { head, body, end } = layoutOf(kind, report);
  const pdf = new PDFDocument({
    size: "A4",
    margin: MARGIN,
    bufferPages: true,
    info: { Title: report.title },
  });
  let [letters, missing] = ["", ""];

  for (const element of [head, ...body, ...end]) {
    const { size, before, indent = 0, bold, faint } = STYLES[element.type];
    const runs = stretchesOf(element).flatMap(({ text, target }) =>
      runsOf(text, faces[bold ? "bold" : "regular"]).map((run) => ({ ...run, target })),
    );
    pdf.y += before;
    if (pdf.y + (bold ? ROOM_AFTER_HEADING : 3 * size) > pdf.page.maxY()) pdf.addPage();
    if (element.type === "heading") pdf.outline.addItem(element.text);
    if (element.type === "reference")
      pdf.addNamedDestination(`reference-${element.n}`, "XYZ", MARGIN, pdf.y, null);
    pdf.x = MARGIN + indent;
    for (const [i, { text, face, target }] of runs.entries()) {
      letters += text;
      if (!face) missing += text;
      const { name, path, member } = face ?? faces.regular[0]!;
      if (path) pdf.registerFont(name, path, member);
      pdf
        .font(name)
        .fontSize(size)
        .fillColor(COLOURS[target ? "accent" : faint ? "faint" : "ink"]);
      pdf.text(face ? text : text.replace(/./gu, "?"), {
        continued: i < runs.length - 1,
        // Faces differ in their height, and must share a line.
        baseline: -size * 0.9,
        lineGap: size * 1.5 - pdf.currentLineHeight(true),
        link: typeof target === "string" ? target : null,
        goTo: (typeof target === "number" ? `reference-${target}` : null) as string,
      });
    }
  }
  const lettersIn = (text: string) => text.match(/\p{L}/gu) ?? [];
  if (lettersIn(missing).length > MOST_MISSING_LETTERS * lettersIn(letters).length)
    throw new LecternError(
      "unavailable",
      `No installed font has "${lettersIn(missing).slice(0, 5).join("")}". Install Noto Sans for that script (for Chinese, Noto Sans CJK), or export as Markdown.`,
    );
  numberPages(pdf);
  pdf.end();
  return new Uint8Array(await buffer(pdf));
}

function numberPages(pdf: PDFKit.PDFDocument): void {
  const { count } = pdf.bufferedPageRange();
  for (let page = 0; page < count; page++) {
    pdf.switchToPage(page);
    const label = `${page + 1} / ${count}`;
    pdf.font("Helvetica").fontSize(9).fillColor(COLOURS.faint);
    pdf.text(label, (pdf.page.width - pdf.widthOfString(label)) / 2, pdf.page.height - MARGIN / 1.5, {
      lineBreak: false,
    });
  }
}
