import { LecternError } from "../base/errors.js";
import type { Settings } from "../settings/settings.js";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** A server's origin, or undefined if it is on this machine. */
export function remoteOrigin(url: string): string | undefined {
  const { hostname, origin } = new URL(url);
  return LOOPBACK.test(hostname) ? undefined : origin;
}

/** Ollama passes a model with such a name on to its cloud, pulled or not. */
export const cloudOrigin = (model: string): string | undefined =>
  /[:-]cloud$/i.test(model) ? "https://ollama.com" : undefined;

/** Call before any text goes to `origin`. */
export function requireConsent({ agreedServers }: Settings, origin: string | undefined): void {
  if (origin && !agreedServers.includes(origin))
    throw new LecternError(
      "unavailable",
      `${origin} is not on this machine, and would be sent your questions and passages of your documents. ` +
        `To allow that, agree in Settings or run "lectern agree ${origin}".`,
    );
}
