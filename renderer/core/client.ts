import { notifications } from "@mantine/notifications";
import { keepPreviousData, QueryClient, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { t } from "i18next";
import type { Events } from "#core/api/events.js";
import type { Input, Method, Output } from "#core/api/lectern.js";
import { httpTransport } from "./http-transport.js";
import { portTransport } from "./port-transport.js";
import { CoreError, desktop } from "./transport.js";

const BATCH_MS = 60;
const PREFETCHED_MS = 1000;
/** Long calls, which are stopped once nothing on screen waits for them. */
const STOPPABLE: Method[] = ["search", "replay"];

// Events say when an answer is out of date, and the core is there without a network.
export const queries = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: "always", refetchOnWindowFocus: false, gcTime: 0 },
  },
});

const events = new EventTarget();

const send = (desktop ? portTransport : httpTransport)({
  event: ({ name, data }) => events.dispatchEvent(new CustomEvent(name, { detail: data })),
  reconnected() {
    notify(t("app.restarted"));
    events.dispatchEvent(new CustomEvent("activity", { detail: [] }));
    void queries.invalidateQueries();
  },
});

export const call = <Name extends Method>(name: Name, input: Input<Name>) =>
  send(name, input) as Promise<Output<Name>>;

export function onEvent<Name extends keyof Events>(name: Name, listener: (data: Events[Name]) => void): void {
  events.addEventListener(name, (event) => listener((event as CustomEvent<Events[Name]>).detail));
}

/** So that a fast model cannot outrun the page. Returns the function that hands over at once those that wait. */
export function onEventsInBatches<Name extends keyof Events>(
  name: Name,
  listener: (data: Events[Name]) => void,
): () => void {
  const waiting: Events[Name][] = [];
  const flush = () => waiting.splice(0).forEach(listener);
  onEvent(name, (data) => waiting.push(data) === 1 && setTimeout(flush, BATCH_MS));
  return flush;
}

function sendUntil(signal: AbortSignal, name: Method, input: unknown): Promise<unknown> {
  const runId = crypto.randomUUID();
  signal.addEventListener("abort", () => void send("stop", { runId }).catch(() => {}));
  return send(name, { ...(input as object), runId });
}

/** A call's result, kept up to date. With a null input it waits. `steady` shows the last result until the next. */
export function useCall<Name extends Method>(
  name: Name,
  input: Input<Name> | null,
  { steady = false, pollMs = 0 } = {},
): UseQueryResult<Output<Name>> {
  return useQuery<unknown>({
    queryKey: [name, input],
    queryFn: STOPPABLE.includes(name)
      ? ({ signal }) => sendUntil(signal, name, input)
      : () => send(name, input),
    enabled: input !== null,
    staleTime: Infinity,
    refetchInterval: pollMs || false,
    placeholderData: steady && input !== null ? keepPreviousData : undefined,
  }) as UseQueryResult<Output<Name>>;
}

/** Has a result ready for a `useCall` that is about to ask for it. It never fails. */
export const prefetch = <Name extends Method>(name: Name, input: Input<Name>): Promise<void> =>
  queries.prefetchQuery({ queryKey: [name, input], queryFn: () => send(name, input), gcTime: PREFETCHED_MS });

export const refresh = (...names: Method[]): Promise<void> =>
  queries.invalidateQueries({ predicate: ({ queryKey }) => names.includes(queryKey[0] as Method) });

export const notify = (message: string): void => void notifications.show({ message });

export function notifyError(error: unknown): undefined {
  if (error instanceof CoreError && error.code === "cancelled") return;
  const { message } = error as Error;
  notifications.show({ id: message, message, color: "red", autoClose: 15_000 });
}

/** A call that the user asked for. It tells them if it fails, and then gives undefined. */
export const act = <Name extends Method>(name: Name, input: Input<Name>): Promise<Output<Name> | undefined> =>
  call(name, input).catch(notifyError);
