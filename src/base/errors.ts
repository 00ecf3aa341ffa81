export type ErrorCode = "invalid" | "not-found" | "unavailable" | "cancelled" | "internal";

/** The one shape in which an error leaves the core. */
export interface Failure {
  code: ErrorCode;
  message: string;
}

/** An error meant for the user: the message names the cause and the cure. */
export class LecternError extends Error implements Failure {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** An error's message, followed by its cause's: `fetch` says only "fetch failed". */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause ? `${error.message}: ${messageOf(error.cause)}` : error.message;
}

export function toFailure(error: unknown): Failure {
  if (error instanceof Error && error.name === "AbortError")
    return { code: "cancelled", message: "It was stopped." };
  const message = messageOf(error);
  if (error instanceof LecternError) return { code: error.code, message };
  if (/^ENOSPC|^EDQUOT|database or disk is full|disk I\/O error/.test(message))
    return {
      code: "unavailable",
      message: `The disk is full or failing (${message}). What was finished is kept: free some space, and try again.`,
    };
  return { code: "internal", message };
}
