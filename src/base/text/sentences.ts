const CLOSERS = `["'”’»)\\]」』）】》]*`;
const SENTENCE_END = new RegExp(
  // A full stop needs a space after it; the Chinese, Arabic and Indic marks do not.
  `[.!?…]${CLOSERS}(?:\\[[\\d,–-]+\\])*[^\\S\\n]+(?=[^\\p{Ll}\\s,;.])|[。！？؟।]+${CLOSERS}\\s*|\\n\\s*`,
  "gu",
);
const ABBREVIATION =
  /(?:(?:^|[^\p{L}\d])(?:\p{Lu}|\p{Ll}\.\p{Ll}|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Rev|Nos?|Nr|Figs?|Eq|Vol|Sec|Art|Inc|Ltd|Co|Corp|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|al|vs?|cf|ca?|pp?|approx|bzw)|^\s*\d{1,3}(?:\.\d+)*)\.\s+$/u;
const LONGEST_ABBREVIATION = 16;

/** Cuts text after each sentence and each line. The pieces keep their spaces, so joined they are the text. */
export function splitSentences(text: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  for (const { 0: mark, index } of text.matchAll(SENTENCE_END)) {
    const end = index + mark.length;
    if (mark[0] === "." && ABBREVIATION.test(text.slice(Math.max(start, index - LONGEST_ABBREVIATION), end)))
      continue;
    sentences.push(text.slice(start, end));
    start = end;
  }
  if (start < text.length) sentences.push(text.slice(start));
  return sentences;
}

export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();
