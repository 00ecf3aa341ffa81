import { z } from "zod";
import type { ChatModelList, RemoteServer, SuggestedModel } from "../../inference/chat/chat-model.js";
import { handler } from "../handler.js";
import { pending } from "./pending.js";

export const chatModelHandlers = {
  /** Starts Ollama if it is installed and not running. */
  chatModels: handler(z.object({}), pending<ChatModelList>),

  /** Models to pull, smallest first, and the name of the best that fits. */
  suggestModels: handler(
    z.object({}),
    pending<{ best: string; freeBytes: number; models: SuggestedModel[] }>,
  ),

  /** Reports through `pulling` events. `stop` makes it reject as `cancelled`, and pulling again resumes. */
  pullModel: handler(z.object({ model: z.string().min(1), runId: z.string().optional() }), pending<null>),

  /** Until one is agreed to, whatever would send it text rejects. Afterwards, keep it in the user's sight. */
  remoteServers: handler(z.object({}), pending<RemoteServer[]>),
  agreeToServer: handler(z.object({ origin: z.string(), agreed: z.boolean() }), pending<RemoteServer[]>),

  /** Keeps the key of the server at the `openaiUrl` setting in the system's keychain. Empty deletes it. */
  setServerKey: handler(z.object({ key: z.string() }), pending<null>),
};
