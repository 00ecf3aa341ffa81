import type { Doubt } from "../../agent/answer.js";
import { claimsIn } from "../../agent/citations/claims.js";
import { closestSentences } from "../../agent/citations/closest.js";
import { Matcher } from "../../agent/citations/matcher.js";
import type { Span } from "../../agent/citations/spans.js";
import { differingDenial } from "../../agent/citations/negation.js";
import { termsOf } from "../../agent/citations/terms.js";
import type { Piece } from "../../agent/evidence.js";
import { oneLine } from "../../base/text/sentences.js";
import { shareIn } from "../wording.js";

/** A sentence of a draft, as the reviewer found it. */
export interface Checked {
  text: string;
  spans: Span[];
  /** What the writer is told is wrong with it. */
  fault?: string;
}

/** The share of a sentence's words that show where it came from, though too few to bear it out. */
const LEAST_KINSHIP = 1 / 3;
const QUOTED = /"[^"]+"|“[^”]+”|「[^」]+」|『[^』]+』|«[^»]+»|(?<![a-z\d])['‘].+?['’](?![a-z\d])/gi;
/** No source can bear it out, so it stands or falls with the sentence after it. */
const VERDICT = /^\s*(?:(?:yes|no)[.!]\s|(?:是的?|不是)[。！])/i;
const YES = /^(?:yes|是)/i;
const LABEL = /^(?:\[\d+\] *)?\S+\.[a-z]{2,4}(?: p\.\d+)?(?::|$) *|^(?:answer|答案|回答)[:：] */i;

const FAULTS: Record<Doubt["kind"], (words: string) => string> = {
  "no-source": () => "no passage says this",
  number: (words) => `the passage does not give ${words}`,
  name: (words) => `the passage does not name ${words}`,
  negation: () => "the passage says the opposite",
};

/** Checks each sentence of a draft against the passages. It is a program: a model would pass its own mistakes. */
export class Reviewer {
  private readonly matcher: Matcher;

  constructor(
    private readonly pieces: Piece[],
    private readonly question: string,
  ) {
    this.matcher = new Matcher(pieces, question);
  }

  /** Headings, questions, refusals and the last sentence of a draft that was `cutOff` are left out. */
  check(draft: string, cutOff: boolean): Checked[] {
    const verdict = VERDICT.exec(draft)?.[0].trimStart() ?? "";
    const { text, claims } = claimsIn(draft.replace(VERDICT, ""), !cutOff);
    return claims
      .map(({ start, end, hints }) => ({ sentence: plainText(text.slice(start, end)), hints }))
      .filter(({ sentence }) => termsOf(sentence).length > 0)
      .map(({ sentence, hints }, i) => {
        const { spans, doubt } = this.matcher.match(sentence, hints);
        const fault = doubt ? FAULTS[doubt.kind](doubt.words.join(", ")) : this.misquotation(sentence, spans);
        const isBelied = YES.test(verdict) && differingDenial(sentence, this.question);
        return { text: i || isBelied ? sentence : verdict + sentence, spans, fault };
      });
  }

  /** The source's sentence that a failed one seems to have been made from, if any. */
  nearest(sentence: string): Span[] {
    const closest = closestSentences(this.pieces, sentence, 1);
    return closest.filter(({ text }) => shareIn(sentence, text) >= LEAST_KINSHIP);
  }

  private misquotation(sentence: string, spans: Span[]): string | undefined {
    const cited = this.pieces.filter((piece) => spans.some((span) => span.piece === piece));
    const wrong = [...sentence.matchAll(QUOTED)]
      .map(([quoted]) =>
        quoted
          .slice(1, -1)
          .trim()
          .replace(/[.,;。，]$/, ""),
      )
      .find((words) => !cited.some(({ text }) => oneLine(text).includes(words)));
    return wrong && `the passage does not have the words "${wrong}"`;
  }
}

/** A report is set by the app, so a model's own markup goes, as does a passage's label that it copied. */
const plainText = (sentence: string) =>
  oneLine(sentence.replace(/!?\[([^\]]*)\]\([^)]*\)/g, "$1").replace(/\*\*|`/g, "")).replace(LABEL, "");
