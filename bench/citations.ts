// How well sentences are tied to their sources, on a labelled set in BEIR's layout. It needs no model.
// Usage: npm run bench:citations -- SET [--show]
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Matcher } from "../src/agent/citations/matcher.js";
import { Evidence } from "../src/agent/evidence.js";
import { estimateTokens } from "../src/base/text/tokens.js";
import { splitSentences } from "../src/base/text/sentences.js";
import { wordsOf } from "../src/base/text/words.js";
import { rowsOf } from "./data-set.js";
import { printTable } from "./table.js";

const PASSAGE_TOKENS = 160;
const DISTRACTORS = 3;
const ASKING_WORD =
  /\b(?:what|which|who|when|where|why|how(?: many| much| long)?)\b|什么时候|什么地方|哪一?年|哪里|哪儿|哪[一]?[个些位种]?|什么|多少|谁|几/i;
const ASKS_FOR_CHINESE_NAME = /谁|哪[一]?(?:位|个(?:国家|城市|省|公司))/;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    show: { type: "boolean" },
    most: { type: "string", default: "400" },
    skip: { type: "string", default: "0" },
  },
});
const [set] = positionals;
if (!set) throw new Error("Give the folder of a set that has corpus.jsonl, queries.jsonl and qrels.tsv.");

const documents = new Map(
  rowsOf<{ _id: string; title: string; text: string }>(set, "corpus.jsonl").map((row) => [row._id, row]),
);
const qrels = readFileSync(join(set, "qrels.tsv"), "utf8").split("\n");
const documentOf = new Map(qrels.map((line) => line.split("\t", 2) as [string, string]));
const all = rowsOf<{ _id: string; text: string; answers?: string[] }>(set, "queries.jsonl").filter(
  ({ answers }) => answers?.length,
);
const stride = Math.ceil(all.length / Number(values.most));
const questions = all.filter((_, i) => i % stride === Number(values.skip));

function passagesOf(text: string): string[] {
  const passages = [""];
  for (const sentence of splitSentences(text)) {
    if (estimateTokens(passages.at(-1) + sentence) > PASSAGE_TOKENS) passages.push("");
    passages[passages.length - 1] += sentence;
  }
  return passages.filter((passage) => passage.trim());
}
const cut = new Map([...documents].map(([id, { text }]) => [id, passagesOf(text)]));

// Names to alter are found without the matcher's help: in English by a capital inside a sentence, and in Chinese as
// the labelled answers to "who?" and the like.
const englishNames = (text: string) => text.match(/(?<=[a-z,] )[A-Z][a-z]{3,}\b/g) ?? [];
const chineseNames = (asked: string, answer: string) =>
  ASKS_FOR_CHINESE_NAME.test(asked) && /^[\p{Script=Han}·]{2,8}$/u.test(answer) ? [answer] : [];
const namesOf = (asked: string, answer: string, text: string) =>
  /\p{Script=Han}/u.test(asked) ? chineseNames(asked, answer) : englishNames(text);
const otherNames = all.flatMap(({ text, answers }) => namesOf(text, answers![0]!, answers![0]!));

const tally = new Map<string, boolean[]>();
function count(measure: string, isGood: boolean, detail: unknown): void {
  tally.set(measure, [...(tally.get(measure) ?? []), isGood]);
  if (!isGood && values.show) console.error(measure, JSON.stringify(detail));
}

for (const [i, { _id, text: asked, answers }] of questions.entries()) {
  const answer = answers![0]!.trim();
  const { _id: id, title } = documents.get(documentOf.get(_id)!)!;
  const words = new Set(wordsOf(asked));
  const overlap = (passage: string) => new Set(wordsOf(passage).filter((word) => words.has(word))).size;
  // The distractors are the passages of the same document that are most like the question.
  const ranked = cut
    .get(id)!
    .map((text) => ({ text, overlap: overlap(text) }))
    .sort((a, b) => b.overlap - a.overlap)
    .map(({ text }) => text);
  const gold = ranked.find((passage) => passage.includes(answer));
  const sentence =
    gold &&
    splitSentences(gold)
      .find((sentence) => sentence.includes(answer))
      ?.trim();
  if (!sentence) continue;
  const texts = ranked.filter((passage) => passage !== gold).slice(0, DISTRACTORS);
  texts.splice(i % (texts.length + 1), 0, gold);
  const evidence = new Evidence();
  evidence.add(texts.map((text, id) => ({ id, path: "document", title, page: null, text, score: 1 })));
  const matcher = new Matcher(evidence.pieces, asked);

  // The question with the answer in place of its asking word says the same in a person's other words.
  const rewordedWith = (answer: string) =>
    asked.replace(/[?？]\s*$/, "").replace(ASKING_WORD, () => answer.replace(/[.。]$/, ""));
  const reworded = rewordedWith(answer);
  const forms = { "the source's sentence": sentence, ...(ASKING_WORD.test(asked) && { reworded }) };
  for (const [form, faithful] of Object.entries(forms)) {
    const { spans, doubt } = matcher.match(faithful);
    const isRight = spans.some(({ piece }) => piece.text.includes(answer));
    count(`Faithful, ${form}: right passage`, isRight, { faithful, sentence, doubt });
    count(`Faithful, ${form}: not flagged`, !doubt, { faithful, sentence, doubt });

    const alter = (kind: string, from: string | undefined, to: string) => {
      if (!from || from === to || doubt) return;
      const altered = faithful.replace(new RegExp(`(?<![\\w.,])${from}(?![a-z\\d])`), to);
      if (altered !== faithful)
        count(`Altered ${kind}, ${form}: flagged`, Boolean(matcher.match(altered).doubt), {
          altered,
          from,
          to,
        });
    };
    const elsewhere = questions[(i + (questions.length >> 1)) % questions.length]!.answers![0]!.trim();
    if (form === "reworded" && !texts.join().includes(elsewhere)) {
      const invented = rewordedWith(elsewhere);
      count("Another question's answer: flagged", Boolean(matcher.match(invented).doubt), { invented });
    }
    const number = /(?<![\w.,[-])\d+(?![\w\]]|[,-] ?\d+\])/.exec(faithful)?.[0];
    alter("number", number, String(Number(number) + 1 + (i % 7)));
    alter("name", namesOf(asked, answer, faithful)[0], otherNames[(i * 31) % otherNames.length] ?? "");
  }
}

printTable(
  ["Measure", "Share", "Sentences"],
  [...tally]
    .sort()
    .map(([measure, results]) => [
      measure,
      (results.filter(Boolean).length / results.length).toFixed(3),
      String(results.length),
    ]),
);
