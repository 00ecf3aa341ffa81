import toSimplified from "opencc-js/dict/TSCharacters";
import toTaiwanese from "opencc-js/dict/TWVariants";

/** OpenCC's tables are `from to|from to|…`. */
const table = (text: string) =>
  new Map(text.split("|").map((entry) => entry.split(" ", 2) as [string, string]));

let tables: { simplified: Map<string, string>; others: Map<string, Set<string>> } | undefined;

function load() {
  const simplified = table(toSimplified);
  for (const [standard, taiwanese] of table(toTaiwanese))
    if (!simplified.has(taiwanese)) simplified.set(taiwanese, simplified.get(standard) ?? standard);
  const others = new Map<string, Set<string>>();
  for (const [from, to] of simplified) others.set(to, (others.get(to) ?? new Set([to])).add(from));
  return { simplified, others };
}

export function simplify(word: string): string {
  const { simplified } = (tables ??= load());
  return Array.from(word, (character) => simplified.get(character) ?? character).join("");
}

/** Every way to write a character or a pair in simplified or traditional Chinese, so that either finds the other. */
export function spellingsOf(word: string): string[] {
  const { others } = (tables ??= load());
  return Array.from(simplify(word)).reduce(
    (starts, character) =>
      starts.flatMap((start) => [...(others.get(character) ?? [character])].map((next) => start + next)),
    [""],
  );
}
