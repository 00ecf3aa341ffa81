import { seam } from "../structure/wrap.js";

export type JoinLines = (lines: string[]) => string;

const BROKEN_END = /(?<![\p{L}])(\p{L}+)[-‐\u00ad]$/u;

/** Every word and hyphenated pair of a document, apart from those that a line's end divides. */
function vocabularyOf(lines: string[]): Set<string> {
  const text = lines.join("\n").toLowerCase();
  const words = new Set<string>();
  for (const [word] of text.matchAll(/[a-zß-ɏа-я]+(?:-\n?[a-zß-ɏа-я]+)*/g)) words.add(word);
  for (const word of [...words]) {
    const parts = word.includes("\n") ? [] : word.split("-");
    parts.forEach((part, at) => words.add(part).add(at ? `${parts[at - 1]}-${part}` : part));
  }
  return words;
}

/**
 * Makes the function that undoes a document's line wraps. Whether a hyphen at a line's end belongs to its word
 * ("non-profit") or not ("estab-lish") is decided by how the document spells that word elsewhere.
 */
export function lineJoiner(documentLines: () => string[]): JoinLines {
  let words: Set<string> | undefined;

  function isOneWord(start: string, end: string): boolean {
    words ??= vocabularyOf(documentLines());
    if (words.has(start + end)) return true;
    return (
      !words.has(`${start}-${end}`) &&
      !(start.length > 2 && end.length > 2 && words.has(start) && words.has(end))
    );
  }

  return (lines) =>
    lines
      .map((line, at) => {
        const next = lines[at + 1];
        if (next === undefined) return line;
        if (line.endsWith("\u00ad")) return line.slice(0, -1);
        const start = /[-‐]$/.test(line) && BROKEN_END.exec(line)?.[1];
        const end = start && /^\p{Ll}+/u.exec(next)?.[0];
        return start && end && isOneWord(start.toLowerCase(), end)
          ? line.slice(0, -1)
          : line + seam(line, next);
      })
      .join("");
}
