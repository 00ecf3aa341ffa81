import * as z from "zod";
import type { Question } from "../../agent/agent.js";
import type { AnswerEvent, Turn } from "../../agent/answer.js";
import { type Attachment, pictureOf } from "../../agent/tools/pictures.js";
import { scopeSchema } from "../../search/scope.js";
import type { Core } from "../core.js";
import { handler } from "../handler.js";

const MOST_IMAGES = 4;
/** In base64, of a file of 20 MB. */
const LONGEST_IMAGE = Math.ceil((20 * 2 ** 20) / 3) * 4;

const question = z.string().trim().min(1, "a question cannot be empty");
const options = z.object({
  /** Any text that the caller picks, to match `answering` events and to `stop`. */
  runId: z.string().optional(),
  /** The default is the `chatModel` setting. */
  model: z.string().optional(),
  /** The default is whether the model thinks natively. */
  think: z.boolean().optional(),
});
const chatOptions = options.extend({
  /** The caller follows this run's `approval` events, and answers each with `approve`. Otherwise the answer is no. */
  canApprove: z.boolean().optional(),
});
const images = z
  .array(
    z.object({
      name: z.string().min(1).max(300),
      data: z.string().max(LONGEST_IMAGE, "a picture can have 20 MB at most"),
    }),
  )
  .max(MOST_IMAGES, `at most ${MOST_IMAGES} pictures go with a question`);

function answer(
  core: Core,
  { images = [], ...asked }: Question & { images?: Attachment[] },
  { runId, canApprove, ...rest }: z.infer<typeof chatOptions>,
): Promise<Turn> {
  const emit = (event: AnswerEvent) =>
    runId !== undefined && core.events.emit("answering", { ...event, runId });
  return core.runs.track(runId, async (signal) => {
    const approver =
      canApprove && runId !== undefined
        ? core.approvals.approver(signal, (approval) => emit({ type: "approval", ...approval }))
        : undefined;
    const pictures = images.length
      ? await Promise.all(images.map((image) => pictureOf(core.host, signal, image)))
      : asked.replaces?.pictures;
    const turn = await core.agent.ask({ ...asked, pictures }, { ...rest, signal, emit, approver });
    core.events.emit("chatsChanged", null);
    return turn;
  });
}

export const askHandlers = {
  /** Answers in a chat, or in a new one. A stop or a server's failure still gives a turn: see its `ending`. */
  ask: handler(
    chatOptions.extend({
      question,
      chatId: z.string().optional(),
      images: images.optional(),
      ...scopeSchema.shape,
    }),
    ({ question, chatId, images, runId, model, think, canApprove, ...scope }, core) =>
      answer(core, { question, chatId, images, scope }, { runId, model, think, canApprove }),
  ),

  /** Answers a question by itself: it sees no chat and no memory, leaves none, and has no tools from outside. */
  askOnce: handler(
    options.extend({ question, ...scopeSchema.shape }),
    ({ question, runId, model, think, ...scope }, { runs, agent }) =>
      runs.track(
        runId,
        async (signal) => (await agent.tryOut(question, scope, { model, think, signal })).turn,
      ),
  ),

  /** Asks another question in a turn's place. That turn and those after it go, unless no word of an answer comes. */
  editQuestion: handler(
    chatOptions.extend({ turnId: z.string(), question }),
    ({ turnId, question, ...rest }, core) => {
      const replaces = core.agent.chats.turn(turnId);
      return answer(core, { question, chatId: replaces.chatId, scope: replaces.scope, replaces }, rest);
    },
  ),

  /** Answers a turn's question again, replacing turns as `editQuestion` does. */
  regenerate: handler(chatOptions.extend({ turnId: z.string() }), ({ turnId, ...rest }, core) => {
    const replaces = core.agent.chats.turn(turnId);
    const { question, chatId, scope } = replaces;
    return answer(core, { question, chatId, scope, replaces }, rest);
  }),

  /** Stops the question, search, replay or pull that was started with this id. */
  stop: handler(z.object({ runId: z.string() }), ({ runId }, { runs }) => ({ stopped: runs.stop(runId) })),

  /** While the user types: loads the models, and has the server read the start of the prompt. It never fails. */
  warmUp: handler(
    options.extend({ chatId: z.string().optional() }),
    async ({ chatId, runId, ...rest }, core) => {
      const warming = core.runs.track(runId, (signal) => core.agent.warmUp(chatId, { ...rest, signal }));
      return { warm: await warming.catch(() => false) };
    },
  ),
};
