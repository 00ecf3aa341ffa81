import { crc32 } from "node:zlib";
import { splitSentences } from "../base/text/sentences.js";
import { estimateTokens } from "../base/text/tokens.js";

/** How good a place the end of a piece is for a passage to end. */
export const Cut = { afterHeading: 0, word: 1, clause: 2, sentence: 3, paragraph: 4 } as const;

/** The smallest part of a passage. Its text keeps the white space that follows it. */
export interface Piece {
  text: string;
  tokens: number;
  cut: number;
}

/** A passage may end once it is this full. */
const LEAST_FILL = 0.6;
const LEAST_TAIL = 0.25;
const WORD = /[^\s，；：、]{1,20}[，；：、]?\s*|[，；：、\s]\s*/gu;

/** Sentences or, where one is over `budget`, its words. */
export function piecesOf(text: string, budget: number): Piece[] {
  const piece = (text: string, cut: number) => ({ text, tokens: estimateTokens(text), cut });
  return splitSentences(text).flatMap((sentence) => {
    const whole = piece(sentence, Cut.sentence);
    if (whole.tokens <= budget) return [whole];
    const words = sentence
      .match(WORD)!
      .map((word) => piece(word, /[,;:|，；：、]\s*$/.test(word) ? Cut.clause : Cut.word));
    words.at(-1)!.cut = Cut.sentence;
    return words;
  });
}

/** Groups pieces into passages of at most `budget` tokens. A piece over the budget stands alone. */
export function pack<P extends Piece>(pieces: P[], budget: number): P[][] {
  const groups: P[][] = [];
  let left = pieces.reduce((sum, { tokens }) => sum + tokens, 0);
  for (let start = 0; start < pieces.length;) {
    let best = { end: start + 1, tokens: pieces[start]!.tokens, merit: -Infinity };
    for (let end = start + 1, tokens = 0; end <= pieces.length; end++) {
      const piece = pieces[end - 1]!;
      if ((tokens += piece.tokens) > budget) break;
      const merit =
        end === pieces.length ? Infinity : meritOf(piece, tokens / budget, (left - tokens) / budget);
      if (merit >= best.merit) best = { end, tokens, merit };
    }
    groups.push(pieces.slice(start, best.end));
    [start, left] = [best.end, left - best.tokens];
  }
  return groups;
}

/**
 * Among equally good ends the text itself decides, by its checksum, and not the position. So after an edit
 * the cuts soon fall where they fell before, and the passages further on keep their vectors.
 */
function meritOf({ text, cut }: Piece, fill: number, tail: number): number {
  const isBoundary = cut >= Cut.sentence ? 100 : 0;
  if (fill < LEAST_FILL) return isBoundary + fill;
  return isBoundary + (tail < LEAST_TAIL ? 1 : 10) + cut + crc32(text) / 2 ** 32;
}
