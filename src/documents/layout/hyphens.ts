import { seam } from "../structure/wrap.js";

export type JoinLines = (lines: string[]) => string;

const WORD = /[a-zß-ɏа-я]+(?:-[a-zß-ɏа-я]+)*/g;
const LAST_WORD = /(?<!\p{L})(\p{L}+)([-‐]?)$/u;

/** A document's words and hyphenated pairs, apart from those at a line's ends, which may be halves. */
function vocabularyOf(lines: string[]): Set<string> {
  const inner = lines.map((line) =>
    line.slice(
      /^\p{Ll}/u.test(line) ? line.indexOf(" ") : 0,
      /[\p{L}‐-]$/u.test(line) ? line.lastIndexOf(" ") + 1 : undefined,
    ),
  );
  const words = new Set(inner.join(" ").toLowerCase().match(WORD));
  for (const parts of [...words].map((word) => word.split("-")))
    parts.forEach((part, at) => words.add(part).add(at ? `${parts[at - 1]}-${part}` : part));
  return words;
}

/**
 * Makes the function that undoes a document's line wraps. Whether a hyphen at a line's end belongs to its word
 * ("non-profit") or not ("estab-lish") is decided by how the document spells that word elsewhere.
 */
export function lineJoiner(documentLines: string[]): JoinLines {
  const words = vocabularyOf(documentLines);

  function splitsWord(line: string, next: string): boolean {
    const [, before, hyphen] = LAST_WORD.exec(line.slice(-40)) ?? [];
    const after = /^(\p{Ll}+|\p{Lu}{2,})/u.exec(next)?.[0];
    if (!before || !after) return false;
    const [start, end] = [before.toLowerCase(), after.toLowerCase()];
    // PDF.js drops a soft hyphen, and leaves only two halves that are not words.
    if (words.has(start + end)) return Boolean(hyphen) || !(words.has(start) || words.has(end));
    // "GPT-based" and "anti-NATO" are likelier than a broken word.
    if (!hyphen || /\p{Lu}/u.test(before.slice(-1) + after) || words.has(`${start}-${end}`)) return false;
    return !(start.length > 2 && end.length > 2 && words.has(start) && words.has(end));
  }

  return (lines) =>
    lines
      .map((line, at) => {
        const next = lines[at + 1];
        if (next === undefined) return line;
        return line.endsWith("\u00ad") || splitsWord(line, next)
          ? line.replace(/[-‐\u00ad]$/, "")
          : line + seam(line, next);
      })
      .join("");
}
