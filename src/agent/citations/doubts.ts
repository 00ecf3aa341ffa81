import { wordsOf } from "../../base/text/words.js";
import type { Doubt } from "../answer.js";
import type { Piece } from "../evidence.js";
import { misplacedFigure } from "./cells.js";
import { agrees, type Figure, figuresIn, scalesIn } from "./figures.js";
import { chineseNamesLacking, chineseSubstitutes } from "./chinese-names.js";
import { mentions, MONTHS, type Name, namesIn } from "./names.js";
import { differingDenial } from "./negation.js";
import { termsOf } from "./terms.js";

/** What a sentence is held against. */
export interface Source {
  /** The sentences that it rests on. */
  words: string;
  /** Their passages, with titles, headings and table heads. */
  around: string;
  /** An answer may name the subject as the question does, though the passage takes it for granted. */
  question: string;
  /** The piece that holds the closest of them. */
  piece: Piece;
}

/** The months that a text names or, as in 2027-01-31, numbers. */
const withMonths = (text: string) =>
  text.replace(/\b\d{4}-(\d\d)(?=-\d\d\b)/g, (date, month) => `${MONTHS[Number(month) - 1] ?? ""} ${date}`);

/** A figure from elsewhere in the passage will do, unless the sentence has put it in another's place. */
function wrongFigures(sentence: string, { words, around }: Source): string[] {
  const [claimed, stated, nearby] = [figuresIn(sentence), figuresIn(words), figuresIn(around)];
  const scales = scalesIn(around);
  const isAmong = (figure: Figure, others: Figure[]) => others.some((other) => agrees(figure, other, scales));
  const unused = stated.filter((figure) => !claimed.some((claim) => agrees(claim, figure, scales)));
  const sides = (text: string, { index, text: written }: Figure) => [
    /[\p{L}]+[^\p{L}\d]*$|$/u
      .exec(text.slice(Math.max(0, index - 6), index))![0]
      .trim()
      .slice(-2),
    /^[^\p{L}\d]*\p{L}{1,2}|/u.exec(text.slice(index + written.length))![0].trim(),
  ];
  const displaces = (figure: Figure) => {
    const own = sides(sentence, figure);
    return unused.some(
      (other) =>
        other.kind === figure.kind &&
        (figure.kind === "year" || sides(words, other).some((side, i) => side && side === own[i])),
    );
  };
  // The source has the figure, but has another between these very words.
  const isMoved = (figure: Figure) => {
    const isInPlace = (other: Figure) => sides(words, other).join() === sides(sentence, figure).join();
    return (
      unused.some(isInPlace) && !stated.some((other) => agrees(figure, other, scales) && isInPlace(other))
    );
  };
  const isMonth = ({ value, index, text }: Figure) =>
    /^(月|-\d\d\b)/.test(sentence.slice(index + text.length)) && mentions(around, MONTHS[value - 1] ?? "-");
  return claimed
    .filter((figure) => (!isAmong(figure, stated) || isMoved(figure)) && !isMonth(figure))
    .filter(
      (figure) => displaces(figure) || !(isAmong(figure, nearby) || (figure.spelt && figure.value <= 10)),
    )
    .map(({ text }) => text);
}

/** The same goes for a name. */
function wrongNames(sentence: string, { words, around, question }: Source, translated: boolean): string[] {
  if (translated && !/\p{Script=Han}/u.test(sentence)) return [];
  const unused = namesIn(words).filter(({ text }) => !mentions(sentence, text));
  // "South America" for "Latin America": a telling word beside it is enough, if the passage never pairs them so.
  const wording = wordsOf(around).join(" ");
  const isNewPair = (...pair: string[]) =>
    pair.every((word) => termsOf(word).length) && !wording.includes(wordsOf(pair.join(" ")).join(" "));
  const isGrafted = ({ text, after }: Name) =>
    unused.some((other) => other.after === after && !/^(and|or)$/.test(other.before)) &&
    isNewPair(text, after);
  const displaces = (name: Name) =>
    isGrafted(name) || unused.some(({ before, after }) => before === name.before && after === name.after);
  const isUnknown = ({ text, before, after }: Name) =>
    !mentions(withMonths(around), text) &&
    (!mentions(question, text) || unused.some((other) => other.before === before || other.after === after));
  const lacking = namesIn(sentence)
    .filter((name) => !mentions(withMonths(words), name.text) || (!name.opening && isGrafted(name)))
    .filter((name) =>
      name.opening ? displaces(name) && isSubject(name, sentence) : displaces(name) || isUnknown(name),
    )
    .map(({ text }) => text);
  if (translated || !/\p{Script=Han}/u.test(sentence)) return lacking;
  const unknown = chineseNamesLacking(sentence, `${around}\n${question}`);
  return [...lacking, ...(unknown.length ? unknown : chineseSubstitutes(sentence, words))];
}

/** An opening word that is followed as a name would be, and not as "Several" or "Using" is. */
const isSubject = ({ text }: Name, sentence: string) =>
  !/(ing|ly|ed)$/.test(text) && !sentence.includes(text.toLowerCase());

/** Where a sentence's number, date, name or negation differs from its source. */
export function doubtAbout(sentence: string, source: Source, translated: boolean): Doubt | undefined {
  if (source.words.includes(sentence)) return undefined;
  const figures = wrongFigures(sentence, source);
  if (figures.length) return { kind: "number", words: figures };
  const misplaced = misplacedFigure(sentence, source.piece, scalesIn(source.around));
  if (misplaced) return { kind: "number", words: [misplaced] };
  const names = wrongNames(sentence, source, translated);
  if (names.length) return { kind: "name", words: [...new Set(names)] };
  const denial = translated ? undefined : differingDenial(sentence, source.words);
  return denial ? { kind: "negation", words: [denial] } : undefined;
}
