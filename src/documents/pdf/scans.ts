import type { PDFPageProxy } from "pdfjs-dist";
import type { Page } from "../layout/fragment.js";
import { OPS } from "./library.js";

/** A scan may carry this much real text: a page number, a scanner's stamp. */
const MAX_STAMP_LENGTH = 80;
const MIN_SCAN_PIXELS = 300_000;
/** Text that was turned into outlines is many paths. */
const MIN_OUTLINE_STEPS = 2000;

const textOf = (page: Page): string => page.fragments.map((fragment) => fragment.text).join("");

/** A font without a map to Unicode gives control codes and private characters instead of letters. */
export function isGarbled(page: Page): boolean {
  const text = textOf(page);
  return (text.match(/[\p{Cc}\p{Co}\ufffd]/gu)?.length ?? 0) > 5 + text.length / 8;
}

/** Whether a page may show words that its text layer lacks. */
export async function isScan(source: PDFPageProxy, page: Page): Promise<boolean> {
  if (textOf(page).length > MAX_STAMP_LENGTH) return false;
  const { fnArray, argsArray } = await source.getOperatorList();
  let [pixels, steps] = [0, 0];
  fnArray.forEach((operation, at) => {
    const [first, second, third] = (argsArray[at] ?? []) as unknown[];
    if (operation === OPS.constructPath) steps += (second as (ArrayLike<number> | null)[])[0]?.length ?? 0;
    else if (operation === OPS.paintImageXObject) pixels += Number(second) * Number(third);
    else if (operation === OPS.paintImageMaskXObject || operation === OPS.paintInlineImageXObject) {
      const { width, height } = first as { width: number; height: number };
      pixels += width * height;
    }
  });
  return page.fragments.length
    ? pixels > MIN_SCAN_PIXELS || steps > 10 * MIN_OUTLINE_STEPS
    : pixels > 0 || steps > MIN_OUTLINE_STEPS;
}
