import { notifications } from "@mantine/notifications";
import { keepPreviousData, QueryClient, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { t } from "i18next";
import type { Events } from "#core/api/events.js";
import type { Input, Method, Output } from "#core/api/lectern.js";
import { httpTransport } from "./http-transport.js";
import { portTransport } from "./port-transport.js";
import { CoreError, desktop } from "./transport.js";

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

/** A call's result, kept up to date. With a null input it waits. `steady` shows the last result until the next. */
export function useCall<Name extends Method>(
  name: Name,
  input: Input<Name> | null,
  { steady = false, pollMs = 0 } = {},
): UseQueryResult<Output<Name>> {
  return useQuery<unknown>({
    queryKey: [name, input],
    queryFn: () => send(name, input),
    enabled: input !== null,
    staleTime: Infinity,
    refetchInterval: pollMs || false,
    placeholderData: steady && input !== null ? keepPreviousData : undefined,
  }) as UseQueryResult<Output<Name>>;
}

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
