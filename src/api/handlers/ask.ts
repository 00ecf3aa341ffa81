import { z } from "zod";
import type { Turn } from "../../agent/answer.js";
import { scopeSchema } from "../../search/scope.js";
import { handler } from "../handler.js";
import { pending } from "./pending.js";

const question = z.string().trim().min(1, "a question cannot be empty");
const options = z.object({
  /** Any text that the caller picks, to match `answering` events and to `stop`. */
  runId: z.string().optional(),
  /** The default is the `chatModel` setting. */
  model: z.string().optional(),
  /** The default is whether the model thinks natively. */
  think: z.boolean().optional(),
});

export const askHandlers = {
  /** Answers in a chat, or in a new one. A stop or a server's failure still gives a turn: see its `ending`. */
  ask: handler(
    options.extend({ question, chatId: z.string().optional(), ...scopeSchema.shape }),
    pending<Turn>,
  ),

  /** Asks another question in a turn's place. That turn and those after it are replaced. */
  editQuestion: handler(options.extend({ turnId: z.string(), question }), pending<Turn>),

  /** Answers a turn's question again. That turn and those after it are replaced. */
  regenerate: handler(options.extend({ turnId: z.string() }), pending<Turn>),

  /** Stops the question, replay or pull that was started with this id. */
  stop: handler(z.object({ runId: z.string() }), pending<{ stopped: boolean }>),

  /** While the user types: loads the models, and has the server read the start of the prompt. It never fails. */
  warmUp: handler(options.extend({ chatId: z.string().optional() }), pending<{ warm: boolean }>),
};
