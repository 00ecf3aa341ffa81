import { messageOf } from "../base/errors.js";

// The message is read, since an error loses its `code` on the way from a worker.
const codeOf = (error: unknown) => /^(E[A-Z]+):/.exec(messageOf(error))?.[1] ?? "";

export const UNPLUGGED =
  "Its drive seems to be unplugged. Plug it in or, if the files are gone for good, remove it.";

export const isMissing = (error: unknown): boolean => ["ENOENT", "ENOTDIR"].includes(codeOf(error));

/** Why a file or folder cannot be opened, in the user's terms. */
export function describeFault(error: unknown): string {
  if (isMissing(error))
    return "It cannot be found. If its drive is unplugged, plug it in; if it is gone for good, remove it.";
  if (["EACCES", "EPERM"].includes(codeOf(error)))
    return "Lectern is not allowed to read it. Check its permissions.";
  if (codeOf(error) === "EBUSY") return "Another program has locked it. It will be tried again.";
  return `It cannot be opened (${messageOf(error)}). It will be tried again.`;
}
