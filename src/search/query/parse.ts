import { functionWords } from "../../base/text/function-words.js";
import { languageOf } from "../../base/text/language.js";
import { splitSentences } from "../../base/text/sentences.js";
import { fold, wordsOf } from "../../base/text/words.js";

/** Text that the user wants found as it is written. */
export interface Literal {
  /** Folded, with single spaces. */
  text: string;
  words: string[];
  /** False for a code such as "H1N1", which may be no more than the topic. */
  isExact: boolean;
}

export interface Query {
  /** What is asked, without any instructions on how to answer. */
  question: string;
  language: string;
  /** Its words, folded and each once, without the function words unless it has no others. */
  words: string[];
  /** True for a few keywords, whose language cannot be told. */
  isBare: boolean;
  literals: Literal[];
  asksForReferences: boolean;
  /** It chooses among documents, or gathers from several: "which", "the others", "since March". */
  spansDocuments: boolean;
  /** Pages or slides that it names. -1 is the last. */
  pages: number[];
}

const MOST_CHARACTERS = 2000;
const MOST_WORDS = 96;
const MOST_LITERALS = 8;

/** Not the one in "2019-nCoV". */
export const YEAR = /(?<!\d)(?:19|20)\d\d(?!\d|-\p{L})/gu;
const INSTRUCTION =
  /^(?:please )?(?:answer|reply|respond|round|format|give|return|write|express|keep|be)\b|\b(?:your|the) answer\b|^请?(?:用|以|简要|保留|回答)/i;
const QUOTED = /"([^"]+)"|“([^”]+)”|「([^」]+)」|`([^`]+)`/g;
const TOKEN = /[@#$~./\\-]*[\w][\w@./\\:+#-]*/g;
/** Paths, scopes, `snake_case`, `camelCase`, dotted names, versions, flags and long serial numbers. */
const IDENTIFIER =
  /[_@\\]|::|^[./~]|^--|\/.*[/.]|^[a-z]{2,}[A-Z][a-z]|[a-z]{2}\.[a-z]{2}|\d\.\d+\.\d|^v\d+\.\d|^0x|\d{4}-\d+-\d|[A-Z]-\d{4}|\d{5}/;
const CODE = /[a-zA-Z][-.#]?\d/;
const PAGE = /\b(?:pages?|slides?|pp?\.)\s*\(?(\d{1,5})\b|第\s*(\d{1,5})\s*[页頁]/gi;
const FIRST_PAGE = /\b(?:first|cover|front|title) (?:page|slide)\b|封面|第一[页頁]/i;
const LAST_PAGE = /\b(?:last|final) (?:page|slide)\b|最[后後]一[页頁]/i;
const SPANS_DOCUMENTS =
  /\b(?:which|all|any\w*|each|every\w*|(?:an)?others?|else\w*|rest|both|except|besides|apart|than|since|before|after|until|between|from \S+ to|previous|next|earlier|later|last|first|most|least|(?:high|low|larg|small|bigg|cheap|long|short|earli|lat|new|old)est|average|altogether|combined|so far|whose|overall|chang\w+|differ\w*|same)\b|哪[些个份家位]|[最各比]|谁的|除了|所有|全部|其[他它余]|别的|另|还有|每[个份家位人]|以[来前后]|之[前后间]|从.+到|[一总]共|平均|变化|不同|区别|一样/i;
/** A follow-up that goes on with the question before it. */
export const CARRIES_ON = /^(and|but|what about|how about)\b|呢[?？]?$/i;

/** Any text is a valid query. */
export function parseQuery(text: string): Query {
  const question = withoutInstructions(text.trim().slice(0, MOST_CHARACTERS).toWellFormed());
  const language = languageOf(question);
  const all = [...new Set(wordsOf(question))];
  const isFunctionWord = (word: string) => functionWords.get(language)?.has(word) ?? false;
  const telling = all.filter((word) => !isFunctionWord(word));
  return {
    question,
    language,
    words: (telling.length ? telling : all).slice(0, MOST_WORDS),
    isBare: telling.length === all.length,
    literals: literalsOf(question),
    asksForReferences: /\b(?:cite[sd]?|citations?|references?|bibliograph)|参考文献|引用/i.test(question),
    spansDocuments: SPANS_DOCUMENTS.test(question),
    pages: [
      ...Array.from(question.matchAll(PAGE), ([, western, chinese]) => Number(western ?? chinese)),
      ...(FIRST_PAGE.test(question) ? [1] : []),
      ...(LAST_PAGE.test(question) ? [-1] : []),
    ],
  };
}

/** "Round to two decimals" is for the model, and would only match the wrong passages. */
function withoutInstructions(text: string): string {
  const [first = "", ...rest] = splitSentences(text.replace(/\?\s*(?=\p{L}+ )/gu, "?\n"));
  const asked = [first, ...rest.filter((sentence) => /[?？]/.test(sentence) || !INSTRUCTION.test(sentence))];
  return asked.join("").replace(/\s+/g, " ").trim();
}

function literalsOf(question: string): Literal[] {
  const quoted = Array.from(question.matchAll(QUOTED), (match) => match.slice(1).join(""));
  const tokens = (question.replace(QUOTED, " ").match(TOKEN) ?? []).map((token) =>
    token.replace(/[.:-]+$/, ""),
  );
  // Alone, anything with a mark or a digit in it is an identifier: "left-pad", "3.14", "C++".
  const exact = [
    ...quoted,
    ...tokens.filter((token) => IDENTIFIER.test(token) || (token === question && /[\W\d]/.test(token))),
  ];
  const literals = [...exact, ...tokens.filter((token) => CODE.test(token))].map((text) => ({
    text: literalForm(text),
    words: wordsOf(text),
    isExact: exact.includes(text),
  }));
  return literals
    .filter(({ text, words }, i) => words.length && literals.findIndex((other) => other.text === text) === i)
    .slice(0, MOST_LITERALS);
}

export const literalForm = (text: string): string =>
  fold(text).replace(/[‘’]/g, "'").replace(/[‐-―]/g, "-").replace(/\s+/g, " ").trim();
