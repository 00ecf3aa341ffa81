import * as z from "zod";
import { LecternError, toFailure } from "../base/errors.js";
import type { Host } from "../base/processes/host.js";
import { validate } from "../base/validate.js";
import { libraryFolder } from "../settings/locations.js";
import { Core } from "./core.js";
import type { Event } from "./events.js";
import type { Handler } from "./handler.js";
import { askHandlers } from "./handlers/ask.js";
import { browseHandlers } from "./handlers/browse.js";
import { chatModelHandlers } from "./handlers/chat-models.js";
import { chatHandlers } from "./handlers/chats.js";
import { doctorHandlers } from "./handlers/doctor.js";
import { evaluationHandlers } from "./handlers/evaluation.js";
import { libraryHandlers } from "./handlers/library.js";
import { researchHandlers } from "./handlers/research.js";
import { searchHandlers } from "./handlers/search.js";
import { settingsHandlers } from "./handlers/settings.js";
import { statusHandlers } from "./handlers/status.js";
import { toolHandlers } from "./handlers/tools.js";
import { traceHandlers } from "./handlers/traces.js";

const handlers = {
  ...libraryHandlers,
  ...browseHandlers,
  ...searchHandlers,
  ...settingsHandlers,
  ...statusHandlers,
  ...doctorHandlers,
  ...askHandlers,
  ...chatHandlers,
  ...chatModelHandlers,
  ...researchHandlers,
  ...toolHandlers,
  ...traceHandlers,
  ...evaluationHandlers,
};

export type Method = keyof typeof handlers;
export type Input<Name extends Method> = z.input<(typeof handlers)[Name]["input"]>;
export type Output<Name extends Method> = Awaited<ReturnType<(typeof handlers)[Name]["run"]>>;

/** Each method's input, as a JSON schema. */
export const inputSchemas = (): Record<string, unknown> =>
  Object.fromEntries(
    Object.entries(handlers).map(([name, { input }]) => [
      name,
      z.toJSONSchema(input, { io: "input", unrepresentable: "any" }),
    ]),
  );

/** The one door into the core, for the window, the command line and every other front end. */
export interface Lectern {
  /** Checks the name and the input, whatever their types claim. Rejects only with a `LecternError`. */
  call<Name extends Method>(name: Name, input: Input<Name>): Promise<Output<Name>>;
  /** Returns the function that unsubscribes. */
  subscribe(listener: (event: Event) => void): () => void;
  close(): Promise<void>;
}

export interface OpenOptions {
  host: Host;
  /** The library's folder. The default is `LECTERN_DATA`, else the desktop app's. */
  folder?: string;
  /** Follow the library's folders until it is closed. */
  watch?: boolean;
}

export function openLectern({ host, folder, watch }: OpenOptions): Lectern {
  const core = new Core(libraryFolder(folder), host);
  if (watch) core.watch();
  return {
    async call<Name extends Method>(name: Name, input: unknown): Promise<Output<Name>> {
      if (!Object.hasOwn(handlers, name))
        throw new LecternError("not-found", `There is no method called "${name}".`);
      const handler: Handler = handlers[name];
      try {
        return (await handler.run(
          validate(handler.input, input, `Wrong input for ${name}`),
          core,
        )) as Output<Name>;
      } catch (error) {
        const { code, message } = toFailure(error);
        throw error instanceof LecternError
          ? error
          : Object.assign(new LecternError(code, message), { stack: (error as Error).stack });
      }
    },
    subscribe: (listener) => core.events.subscribe(listener),
    close: () => core.close(),
  };
}
