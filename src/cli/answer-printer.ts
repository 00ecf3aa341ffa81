import type { CitedText, Turn } from "../agent/answer.js";
import { withDoubts } from "../agent/chats/markdown.js";
import type { Lectern } from "../api/lectern.js";
import { placeOf } from "../base/place.js";
import { oneLine } from "../base/text/sentences.js";
import { inert, print, showStatus, styled, warn } from "./output.js";
import { percent, WORK } from "./progress.js";

const NEAREST_CHARACTERS = 200;

// `inert` keeps the length of a text, so the sentences' places still hold.
const rendered = ({ answer, sentences }: CitedText) =>
  withDoubts({ answer: inert(answer), sentences }, (why) => styled("yellow", `(${why})`));

/** Shows an answer on the terminal as it is written. Returns the function that ends it with the finished turn. */
export function followAnswer(lectern: Lectern, runId: string, showThoughts: boolean): (turn?: Turn) => void {
  const { stdout, stderr } = process;
  let written = "";
  let isThinking = false;
  let isOver = false;
  const status = (line: string) => !written && !isThinking && !isOver && showStatus(line);
  const write = (text: string) => {
    status("");
    if (isThinking && text) stderr.write("\n\n");
    isThinking &&= !text;
    // Text that turned out to be a thought cannot be taken back, so the answer starts afresh below it.
    stdout.write(text.startsWith(written) ? text.slice(written.length) : `\n\n${text}`);
    written = text;
  };
  const unsubscribe = lectern.subscribe(({ name, data }) => {
    if (name !== "answering" || data.runId !== runId) return;
    if (data.type === "working")
      status(`${WORK[data.on]}${data.total ? ` ${percent(data.done ?? 0, data.total)}` : ""}…`);
    if (data.type === "draft" && stdout.isTTY) write(rendered(data));
    if (data.type !== "thought") return;
    status(showThoughts ? "" : "Thinking…");
    if (showThoughts) stderr.write(stderr.isTTY ? styled("dim", data.text) : inert(data.text));
    isThinking = showThoughts;
  });
  return (turn) => {
    unsubscribe();
    status("");
    isOver = true;
    if (!turn) return;
    write(rendered(turn));
    print();
    printSources(turn);
  };
}

export function printTurn(turn: Turn): void {
  print(`${styled("bold", `> ${turn.question}`)}\n\n${rendered(turn)}`);
  printSources(turn);
}

function printSources({
  citations,
  nearest,
  notices,
  failure,
  ending,
  chatId,
  traceId,
  tools = [],
}: Turn): void {
  if (citations.length) print();
  for (const { n, quote, changed, ...place } of citations) {
    const note = changed ? styled("yellow", ` (the file has been ${changed} since)`) : "";
    print(`${styled("bold", `[${n}] ${placeOf(place)}`)}${note}\n    ${styled("dim", oneLine(quote))}`);
  }
  if (nearest.length) print("\nThe nearest passages:");
  for (const passage of nearest)
    print(
      `${styled("bold", placeOf(passage))}\n    ${styled("dim", oneLine(passage.text).slice(0, NEAREST_CHARACTERS))}`,
    );
  const footer = [
    `chat ${chatId}`,
    `trace ${traceId}`,
    tools.length > 0 && `used ${tools.join(", ")}`,
    ending === "stopped" && ending,
  ];
  print(styled("dim", `\n${footer.filter(Boolean).join(" · ")}`));
  notices.forEach(warn);
  if (failure) {
    const model = failure.smallerModel ? ` --model ${failure.smallerModel}` : "";
    warn(`lectern: ${failure.message}\nTo retry: lectern ask --chat ${chatId} --again${model}`);
  }
}
