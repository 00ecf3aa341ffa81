import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";

/**
 * Why a request may have come from another web site, if it may. A site can point its own name at this machine,
 * so only the name that the server was given is trusted, besides localhost and plain addresses.
 */
export function foreignness({ host = "", origin }: IncomingHttpHeaders, ownName: string): string | undefined {
  const name = /^(?:\[(.*)\]|([^:]*))(?::\d+)?$/.exec(host.toLowerCase())?.slice(1).join("") ?? "";
  if (!isIP(name) && name !== "localhost" && name !== ownName.toLowerCase())
    return `Lectern does not answer to the name "${name}". Use the address that "lectern serve" printed.`;
  if (origin !== undefined && origin !== `http://${host}`) return "Lectern answers no other web site.";
  return undefined;
}

const digest = (text: string) => createHash("sha256").update(text).digest();

export const bearsToken = ({ authorization = "" }: IncomingHttpHeaders, token: string): boolean =>
  timingSafeEqual(digest(authorization), digest(`Bearer ${token}`));
