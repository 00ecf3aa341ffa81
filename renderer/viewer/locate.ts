import { joinSpans, type Span } from "../common/spans.js";

/** In letters and digits. A shorter piece of a quotation is found by chance. */
const MIN_PIECE = 10;
/** The most text that is searched loosely, which takes a few milliseconds. */
const WINDOW = 60_000;

/** A text's letters and digits in one case and form, and where each came from. */
function squash(text: string): { letters: string; origins: Span[] } {
  let letters = "";
  const origins: Span[] = [];
  for (const { 0: character, index } of text.matchAll(/[\p{L}\p{N}]/gu)) {
    const plain = character
      .normalize("NFKD")
      .replace(/[^\p{L}\p{N}]/gu, "")
      .toLowerCase();
    letters += plain;
    while (origins.length < letters.length) origins.push([index, index + character.length]);
  }
  return { letters, origins };
}

/**
 * Where a quotation lies in a text, in order. A page's own text differs from what was read from it in spaces,
 * hyphens, ligatures and the order of columns, so the quotation may be found in several pieces.
 */
export function locate(quote: string, text: string): Span[] {
  const exact = quote.trim() ? text.indexOf(quote) : -1;
  if (exact >= 0) return [[exact, exact + quote.length]];
  const lastLine = quote.trim().split("\n").at(-1)!;
  const from = text.length > WINDOW ? Math.max(0, text.indexOf(lastLine) - WINDOW / 2) : 0;
  const { letters, origins } = squash(text.slice(from, from + WINDOW));
  const pieces: Span[] = [];
  for (const line of quote.split("\n…\n")) {
    const wanted = squash(line).letters;
    const seedLength = Math.min(MIN_PIECE, wanted.length);
    for (let at = 0; seedLength && at + seedLength <= wanted.length;) {
      const piece = longestPiece(letters, wanted.slice(at), seedLength, pieces.at(-1)?.[1] ?? 0);
      if (piece) pieces.push(piece);
      at += piece ? piece[1] - piece[0] : 1;
    }
  }
  // A misread letter or a footnote's mark leaves a small gap.
  return joinSpans(pieces, MIN_PIECE - 1).map(([start, end]) => [
    from + origins[start]![0],
    from + origins[end - 1]![1],
  ]);
}

/** The longest start of `wanted` that `letters` holds. Of equals, the nearest to `near`. */
function longestPiece(letters: string, wanted: string, seedLength: number, near: number): Span | undefined {
  const seed = wanted.slice(0, seedLength);
  let best: Span | undefined;
  for (let start = letters.indexOf(seed); start >= 0; start = letters.indexOf(seed, start + 1)) {
    let length = seedLength;
    while (length < wanted.length && letters[start + length] === wanted[length]) length++;
    const gain = best ? length - (best[1] - best[0]) || Math.abs(best[0] - near) - Math.abs(start - near) : 1;
    if (gain > 0) best = [start, start + length];
  }
  return best;
}

/** For each of some consecutive texts, the spans of the quotation in it. They may reach beyond it. */
export function locateAcross(quote: string, texts: string[], separator = ""): Span[][] {
  const spans = locate(quote, texts.join(separator));
  let next = 0;
  return texts.map((text) => {
    const offset = next;
    next += text.length + separator.length;
    return spans
      .filter(([start, end]) => start < offset + text.length && end > offset)
      .map(([start, end]) => [start - offset, end - offset]);
  });
}
