import { extname } from "node:path";
import { type Document, ReadError, type ReadInner, type ReadOptions } from "../document.js";
import { decodeText } from "./decode.js";
import { readPlain } from "./plain.js";

const extensions = (list: string) => new Set(list.split(" ").map((name) => `.${name}`));
const MARKDOWN = extensions("md markdown mdown mdx rmd qmd");
const HTML = extensions("html htm xhtml shtml");
/** Many programs export tab-separated text under Excel's extension. */
const DELIMITED = extensions("csv tsv tab xls");
const CODE = extensions(
  "js mjs cjs jsx ts tsx vue svelte py rb php pl lua r jl go rs java kt scala swift m mm c h cc cpp hpp cs fs dart ex exs erl hs clj ml zig sh bash zsh ps1 bat sql css scss less xml json jsonc json5 yaml yml toml ini cfg conf properties gradle cmake proto graphql tf diff patch log",
);
/** Text to a program, but not to a reader. */
const DRAWINGS = extensions("svg eps ps ai dxf stl obj map");
/** An empty file of these formats is a download or a save that failed. */
const BINARY = extensions("pdf docx xlsx pptx odt ods odp epub png jpg jpeg");

const PRIVATE_KEY = /^\s*-----BEGIN [A-Z ]*PRIVATE KEY/;
const HTML_START = /^\s*(<\?xml[^>]*>\s*)?(<!--[^]*?-->\s*)?<(!doctype html|html|head|body|meta|table)[\s>]/i;

function isMail(start: string): boolean {
  const header = start.split("\n\n", 1)[0]!;
  const has = (name: string) => new RegExp(`^(${name}):`, "im").test(header);
  return (
    /^(From |[\w-]+:)/.test(header) &&
    (has("mime-version|message-id|received") || (has("from") && has("content-type")))
  );
}

/** Reads any format that is text underneath. Most of them differ only by their extension. */
export async function readTextual(
  bytes: Uint8Array,
  options: ReadOptions,
  readInner: ReadInner,
): Promise<Document> {
  const extension = extname(options.name).toLowerCase();
  if (DRAWINGS.has(extension))
    throw new ReadError(
      "unsupported",
      "This is a drawing or a program's data. To search its words, export it as PDF.",
    );
  // A mail's parts each name their own encoding.
  const header = Buffer.from(bytes.subarray(0, 16 * 1024))
    .toString()
    .replaceAll("\r", "");
  if (extension === ".eml" || (extension !== ".mbox" && isMail(header)))
    return (await import("../web/mail.js")).readMail(bytes, readInner);

  const text = await decodeText(bytes);
  const start = text.slice(0, 2048);
  if (PRIVATE_KEY.test(start))
    throw new ReadError("unsupported", "This is a private key, so it is left out.");
  if (MARKDOWN.has(extension)) return (await import("./markdown.js")).readMarkdown(text);
  if (/^\s*<\?xml[^]*<(ss:)?Workbook\s/.test(start))
    return (await import("../sheets/workbook.js")).readWorkbook(bytes, options);
  if (HTML.has(extension) || (HTML_START.test(start) && !CODE.has(extension)))
    return (await import("../web/html.js")).readHtml(text);
  const json = /^\s*[[{]/.test(start) && (await (await import("./json.js")).readJson(text));
  if (json) return json;
  if (extension === ".ipynb") throw new Error("it is not valid JSON");
  if (BINARY.has(extension) && !text.trim()) throw new Error("it is empty");
  if (DELIMITED.has(extension)) return (await import("../sheets/delimited.js")).readDelimited(text);
  return CODE.has(extension) ? { blocks: [{ kind: "code", text }] } : readPlain(text);
}
