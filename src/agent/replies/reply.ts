import type { ChatModel } from "../../inference/chat/chat-model.js";
import type { TraceInput } from "../../traces/trace.js";
import type { AnswerKind, CitedText } from "../answer.js";
import type { Run } from "../loop/model-call.js";
import type { Reading } from "../reading.js";
import type { Extras } from "../tools/extras.js";

export interface Reply extends CitedText {
  kind: AnswerKind;
  /** Why the answer may be incomplete. */
  limit?: string;
}

/** What every way of replying works with. */
export interface Asking extends Run {
  input: TraceInput;
  model?: ChatModel;
  reading: Reading;
  extras: Extras;
  /** Shows the reply so far. `write(true)` gives it as it will be kept if the run ends here. */
  draft: (write: (final: boolean) => Reply) => void;
}

/** A reply that claims nothing from the documents. */
export const uncited = (kind: AnswerKind, answer: string): Reply => ({
  kind,
  answer,
  sentences: [],
  citations: [],
});
