import { placeOf } from "../../base/place.js";
import type { Chat, Citation, Turn } from "../answer.js";
import { CODE } from "../citations/claims.js";
import { asMarkdown } from "../replies/phrases.js";

const LOADS = new RegExp(`${CODE}|\\\\.|(<|!(?=\\[))`, "g");

/** No viewer may load an image or run markup that a model wrote. */
const harmless = (markdown: string) =>
  markdown.replace(LOADS, (whole, active?: string) => (active === "!" ? "!\\" : active ? "&lt;" : whole));

/** The answer with a note after each sentence that is not matched to a source. */
export function withDoubts(
  { answer, sentences }: Pick<Turn, "answer" | "sentences">,
  note: (text: string) => string,
): string {
  return sentences.reduceRight((text, { end, doubt, citations }) => {
    if (!doubt) return text;
    const why =
      doubt.kind === "no-source" ? "no source found" : `differs from the source: ${doubt.words.join(", ")}`;
    const after = end + (citations.length ? ` ${citations.map((n) => `[${n}]`).join("")}`.length : 0);
    return `${text.slice(0, after)} ${note(why)}${text.slice(after)}`;
  }, answer);
}

function sourceLine({ n, quote, changed, ...where }: Citation): string {
  const place = placeOf(where) + (changed ? `, ${changed} since` : "");
  return `- [${n}] ${asMarkdown(place)}${quote && `\n  > ${asMarkdown(quote)}`}`;
}

export function chatAsMarkdown({ title, turns }: Chat): string {
  const sections = turns.flatMap((turn) => [
    `## ${asMarkdown(turn.question)}`,
    harmless(withDoubts(turn, (why) => `*(${asMarkdown(why)})*`)),
    turn.failure && `*${asMarkdown(turn.failure.message)}*`,
    turn.citations.map(sourceLine).join("\n"),
  ]);
  return [`# ${asMarkdown(title)}`, ...sections].filter(Boolean).join("\n\n") + "\n";
}
