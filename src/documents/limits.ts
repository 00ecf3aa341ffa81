import { ReadError } from "./document.js";

const MEGABYTE = 1024 * 1024;

export const MAX_FILE_BYTES = 512 * MEGABYTE;
/** A text file, or one part of an archive, is parsed whole and takes many times its size in memory. */
export const MAX_TEXT_BYTES = 128 * MEGABYTE;
export const MAX_UNPACKED_BYTES = 1024 * MEGABYTE;
export const MAX_PAGES = 20_000;
export const MAX_IMAGE_PIXELS = 250_000_000;
/** Files within files, such as a forwarded mail's attachment. */
export const MAX_ATTACHMENT_DEPTH = 10;
/** Elements within elements, in HTML, XML, RTF and JSON. */
export const MAX_MARKUP_DEPTH = 1000;

const count = (value: number): string => value.toLocaleString("en");

/** Refuses a file whose `amount` of `things` is over `limit`. */
export function checkLimit(amount: number, limit: number, things: string): void {
  if (amount > limit)
    throw new ReadError("failed", `The file has ${count(amount)} ${things}; the limit is ${count(limit)}.`);
}

export function checkSize(bytes: number, limit: number, of: string): void {
  checkLimit(Math.ceil(bytes / MEGABYTE), limit / MEGABYTE, `MB of ${of}`);
}
