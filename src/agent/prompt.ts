import { LecternError } from "../base/errors.js";
import { languageOf } from "../base/text/language.js";
import { estimateTokens } from "../base/text/tokens.js";
import type { ChatMessage, ModelInfo } from "../inference/chat/chat-model.js";
import type { TraceInput } from "../traces/trace.js";
import { labelOf, type Numbered, shown } from "./evidence.js";
import { clipped, tokensOf } from "./loop/budget.js";
import type { Opening } from "./loop/loop.js";

/**
 * Nothing that varies between questions may go in here: the server reuses its work only on a start that is the same
 * to the byte. A model too small for tools is not asked to cite: it would write "[1]" and copy the passage out.
 */
export const systemFor = ({ tools }: ModelInfo): string =>
  `Answer the question from the numbered passages, in the question's language${tools ? ", and cite them like [1]" : ""}. ` +
  "If they do not answer it, say that the documents do not say.";

/** Left with a bare question, such a model calls tools that it does not need, or garbles what it rewords. */
export const adviceFor = ({ tools }: ModelInfo): string =>
  tools ? "" : "Answer in full, in the passages' own words.";

export const CONVERSATION_SYSTEM =
  "You are Lectern, which answers questions about the user's documents. Reply briefly, in the user's language.";

interface Parts extends Pick<TraceInput, "question" | "history" | "summary"> {
  passages?: Numbered[];
  memories?: string[];
  /** Follows an English question. */
  advice?: string;
}

const exchange = (question: string, answer: string): ChatMessage[] => [
  { role: "user", content: question },
  { role: "assistant", content: answer },
];

/** Small models slip into English unless they are told in the language itself. */
const IN_LANGUAGE: Record<string, string> = {
  zh: "请用中文回答。",
  ja: "日本語で答えてください。",
  de: "Antworte auf Deutsch.",
  fr: "Réponds en français.",
  es: "Responde en español.",
  pt: "Responda em português.",
  it: "Rispondi in italiano.",
  ru: "Ответь по-русски.",
};

export const inLanguageOf = (text: string): string => IN_LANGUAGE[languageOf(text)] ?? "";

const joined = (...parts: (string | false)[]) => parts.filter(Boolean).join("\n\n");

/** The chat so far, then the evidence and the question. Room goes to the question, the passages, then the latest turns. */
export function openingOf(
  { question, history, summary, passages, memories = [], advice = "" }: Parts,
  room: number,
): Opening {
  const known = memories.length > 0 && `The user has told you:\n${memories.join("\n")}`;
  const asked = passages ? `Question: ${question}\n${inLanguageOf(question) || advice}`.trim() : question;
  const leftOut: Opening["leftOut"] = [];
  room -= tokensOf([{ role: "user", content: joined(known, asked) }]);
  if (room < 0)
    throw new LecternError(
      "invalid",
      "The question is too long for the model's context. Shorten it, or raise the contextTokens setting.",
    );

  const evidence: string[] = [];
  for (const numbered of passages ?? []) {
    const whole = shown(numbered);
    const tokens = estimateTokens(whole);
    const kept = tokens <= room ? whole : evidence.length ? "" : clipped(whole, room);
    if (kept) evidence.push(kept);
    if (kept !== whole)
      leftOut.push({ what: "passage", label: `[${numbered.n}] ${labelOf(numbered)}`, tokens });
    room -= estimateTokens(kept);
  }

  const turns = [
    ...(summary ? [{ question: "What have we discussed so far?", answer: summary }] : []),
    ...history,
  ];
  // A small model answers from what it read last, so the best passage stands next to the question.
  const messages: ChatMessage[] = [{ role: "user", content: joined(...evidence.toReversed(), known, asked) }];
  for (const turn of turns.toReversed()) {
    const earlier = exchange(turn.question, turn.answer);
    room -= tokensOf(earlier);
    if (room >= 0) messages.unshift(...earlier);
    else leftOut.push({ what: "turn", label: clipped(turn.question, 20), tokens: tokensOf(earlier) });
  }
  return { messages, leftOut };
}
