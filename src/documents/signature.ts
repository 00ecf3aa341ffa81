/* eslint-disable no-control-regex */

/** How each format's first bytes look in Latin-1. */
const SIGNATURES = {
  zip: /^PK\x03\x04/,
  compound: /^\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1/,
  rtf: /^(\xef\xbb\xbf)?\s*\{\\rtf/,
  image: /^(\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|II\*\0|MM\0\*)/s,
  "unsupported-image": /^....ftyp(hei[cx]|mif1|avif)/s,
  // Some servers put other bytes first. A text that only mentions the signature has no object after it.
  pdf: /^%PDF-|%PDF-\d\.\d\s+(%[^\r\n]*[\r\n]+){0,3}\d+ \d+ obj/,
};

export type Signature = keyof typeof SIGNATURES;

/** The kind of file that the bytes announce. Text announces none. */
export function signatureOf(bytes: Uint8Array): Signature | undefined {
  const start = Buffer.from(bytes.subarray(0, 1024)).toString("latin1");
  return (Object.keys(SIGNATURES) as Signature[]).find((kind) => SIGNATURES[kind].test(start));
}
