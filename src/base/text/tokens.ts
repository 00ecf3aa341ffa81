/** How much of a token each character of a run costs, by the run's kind. Marks and Chinese cost a whole one. */
const RUN = /([a-zA-Z]+)|(\d+)|(\p{Script=Hangul}+)|([\u00c0-\u1fff]+)|\S/gu;

/**
 * Roughly how many tokens a small model makes of `text`, without its tokenizer. No text makes more than
 * about three times the estimate, and ordinary prose makes slightly less than it.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const [, letters, digits, hangul, alphabet] of text.matchAll(RUN)) {
    if (letters) tokens += Math.max(1, letters.length / 5);
    else if (digits) tokens += Math.max(1, digits.length / 3);
    else if (hangul) tokens += hangul.length * 1.2;
    else if (alphabet) tokens += alphabet.length / 2;
    else tokens += 1;
  }
  return Math.ceil(tokens);
}
