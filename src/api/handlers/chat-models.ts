import * as z from "zod";
import { suggestModels } from "../../inference/ollama/pull.js";
import { openaiUrl } from "../../inference/openai/client.js";
import { keepKey } from "../../inference/openai/key.js";
import { handler } from "../handler.js";

const origin = z
  .url({ protocol: /^https?$/, error: "expected an address such as https://example.com" })
  .transform((url) => new URL(url).origin);

export const chatModelHandlers = {
  /** Starts Ollama if it is installed and not running. */
  chatModels: handler(z.object({}), (_, { chatModels }) => chatModels.list()),

  /** Models to pull, smallest first, and the name of the best that fits. */
  suggestModels: handler(z.object({}), () => suggestModels()),

  /** Reports through `pulling` events. `stop` makes it reject as `cancelled`, and pulling again resumes. */
  pullModel: handler(
    z.object({ model: z.string().min(1), runId: z.string().optional() }),
    async ({ model, runId = model }, { runs, chatModels, events }) => {
      await runs.track(runId, (signal) =>
        chatModels.pull(model, signal, (progress) => events.emit("pulling", { runId, model, ...progress })),
      );
      return null;
    },
  ),

  /** Until one is agreed to, whatever would send it text rejects. Afterwards, keep it in the user's sight. */
  remoteServers: handler(z.object({}), (_, { chatModels }) => chatModels.remoteServers()),
  agreeToServer: handler(z.object({ origin, agreed: z.boolean() }), ({ origin, agreed }, core) => {
    const others = core.settings.current.agreedServers.filter((other) => other !== origin);
    core.settings.update({ agreedServers: agreed ? [...others, origin] : others });
    if (agreed && core.watcher) core.syncInBackground({ paths: [] });
    return core.chatModels.remoteServers();
  }),

  /** Keeps the key of the server at the `openaiUrl` setting in the system's keychain. Empty deletes it. */
  setServerKey: handler(z.object({ key: z.string().trim() }), async ({ key }, { settings }) => {
    await keepKey(openaiUrl(settings.current), key);
    return null;
  }),
};
