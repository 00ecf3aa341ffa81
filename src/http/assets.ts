import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { packagePath } from "../base/package.js";
import { isWithin } from "../base/paths.js";

const ROOT = packagePath("dist/renderer");

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".wasm": "application/wasm",
  ".woff2": "font/woff2",
};

/** The page can run and load only its own files. PDF.js decodes scans with WebAssembly, and KaTeX lays out by attributes. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self'",
  "style-src-attr 'unsafe-inline'",
  "img-src 'self' blob:",
  "font-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

export interface Asset {
  body: Uint8Array<ArrayBuffer>;
  headers: Record<string, string>;
}

/** A file of the built page, for the desktop window and for a browser alike. */
export async function pageAsset(pathname: string): Promise<Asset | undefined> {
  const path = join(ROOT, pathname === "/" ? "index.html" : pathname);
  const body = isWithin(path, ROOT) ? await readFile(path).catch(() => undefined) : undefined;
  return (
    body && {
      body,
      headers: {
        "content-type": TYPES[extname(path)] ?? "application/octet-stream",
        "content-security-policy": POLICY,
        "x-content-type-options": "nosniff",
        "referrer-policy": "no-referrer",
      },
    }
  );
}
