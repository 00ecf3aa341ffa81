import { textInContext } from "../../store/passage.js";
import type { Contender } from "../ranking/contender.js";

const LEAST_SHARED = 0.85;
/** Figures, names and denials: two passages that differ in one of these say different things. */
const FACT =
  /[\d一二三四五六七八九十百千万]+|\p{Lu}\p{L}+|\b(?:not?|never|neither|nor|without|except|cannot)\b|n['’]t\b|[不无未非没]/gu;

interface Outline {
  facts: string;
  /** Each word with the one after it. */
  pairs: Set<string>;
}

/** Returns a test of whether a passage says the same as one that the test has been given before. */
export function duplicateFinder(): (contender: Contender) => boolean {
  const seen: Outline[] = [];
  return ({ passage, keys }) => {
    const words = keys.split(" ");
    const facts = [...new Set(textInContext(passage).match(FACT))].sort().join(" ");
    const pairs = new Set(words.map((word, i) => `${word} ${words[i + 1]}`));
    const shared = (other: Outline) => [...pairs].filter((pair) => other.pairs.has(pair)).length / pairs.size;
    if (seen.some((other) => other.facts === facts && shared(other) >= LEAST_SHARED)) return true;
    seen.push({ facts, pairs });
    return false;
  };
}
