const CLAUSE = /[^.!?,;\n。！？，；、]*[.!?,;\n。！？，；、]+/g;
/** A list's numbers and citation marks count on while the words go round. */
const COUNTERS = /^\s*\d+[.)、]\s*$|\[\d+\]/g;
const LEAST_REPEATED_CHARACTERS = 200;
/** Twice may be a recapitulation. */
const TIMES = 3;

/**
 * A small model can go round in a circle until its tokens run out, which on a laptop is minutes.
 * Gives the text before it began to, or undefined if it has not. Code repeats itself with good reason.
 */
export function beforeRepetition(text: string): string | undefined {
  if (text.includes("```")) return undefined;
  const times = new Map<string, number>();
  let newUntil = 0;
  for (const { 0: clause, index } of text.matchAll(CLAUSE)) {
    const words = clause.replace(COUNTERS, "").trim();
    if (!/[\p{L}\d]/u.test(words)) continue;
    const [count, end] = [(times.get(words) ?? 0) + 1, index + clause.length];
    times.set(words, count);
    if (count === 1) newUntil = end;
    else if (count >= TIMES && /\p{L}/u.test(words) && end - newUntil >= LEAST_REPEATED_CHARACTERS)
      return text.slice(0, newUntil).trimEnd();
  }
  return undefined;
}
