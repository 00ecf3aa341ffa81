import { runLoop } from "../loop/loop.js";
import { CONVERSATION_SYSTEM, openingOf } from "../prompt.js";
import { type Asking, type Reply, uncited } from "./reply.js";

/** A reply from the chat and the memories alone. `withoutModel` is said if there is none. */
export async function converse(asking: Asking, memories: string[], withoutModel: string): Promise<Reply> {
  const { model, input, draft } = asking;
  if (!model) return uncited("conversation", withoutModel);
  const { answer, limit } = await runLoop(
    { ...asking, model },
    {
      system: CONVERSATION_SYSTEM,
      tools: [],
      think: input.think,
      opening: (room) => openingOf({ ...input, memories }, room),
      onAnswer: (answer) => draft(() => uncited("conversation", answer)),
    },
  );
  return { ...uncited("conversation", answer), limit };
}
