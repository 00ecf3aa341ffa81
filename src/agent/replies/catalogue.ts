import { dirname, extname, sep } from "node:path";
import { fold } from "../../base/text/words.js";
import type { Wanted } from "../question/intent.js";
import type { NamedFile } from "../reading.js";
import { asMarkdown, phrasesFor } from "./phrases.js";
import { type Asking, type Reply, uncited } from "./reply.js";

const LISTED = 30;
const ANY_FILE = /^(|files|documents|docs|文件|文档|资料)$/;
const SHEET = /^(xlsx?|ods|[ct]sv)$/;
const TYPES: [noun: RegExp, extensions: RegExp][] = [
  [/^pdfs?$/, /^pdf$/],
  [/^word$/, /^(docx?|odt|rtf)$/],
  [/^(spreadsheets|excel|表格)$/, SHEET],
  [/^presentations$/, /^(pptx?|odp)$/],
  [/^(emails|邮件)$/, /^eml$/],
  [/^images$/, /^(png|jpe?g|tiff?|webp|bmp)$/],
  [/^text$/, /^txt$/],
  [/^markdown$/, /^md$/],
];

const typeOf = ({ path }: NamedFile) => extname(path).slice(1).toLowerCase();

/**
 * Says what is in the scope, or how many files of a kind, from the list of files: no model could count them.
 * Undefined where the list cannot tell, as when "invoices" are the rows of a sheet.
 */
export function fromCatalogue({ input, reading }: Asking, { noun, folder }: Wanted): Reply | undefined {
  const phrases = phrasesFor(input.question);
  const inScope = reading.files();
  if (!inScope.length) return uncited("catalogue", phrases.noDocuments);
  if (reading.isOneFile && !ANY_FILE.test(noun)) return undefined;
  const files = inScope.filter(
    ({ path }) => !folder || fold(dirname(path)).split(sep).includes(fold(folder)),
  );
  if (!files.length) return undefined;

  const extensions = TYPES.find(([pattern]) => pattern.test(noun))?.[1];
  const isMeant = (file: NamedFile) =>
    extensions?.test(typeOf(file)) ??
    fold(`${file.name} ${file.title ?? ""}`).includes(noun.replace(/s$/, ""));
  const meant = ANY_FILE.test(noun) ? files : files.filter(isMeant);
  if (!extensions && meant !== files && meant.length === 1 && SHEET.test(typeOf(meant[0]!))) return undefined;
  const counts = new Map<string, number>();
  for (const type of files.map(typeOf)) if (type) counts.set(type, (counts.get(type) ?? 0) + 1);
  const types = [...counts]
    .sort((a, b) => b[1] - a[1])
    .map(([type, count]) => `${count} ${asMarkdown(type.toUpperCase())}`);

  const all = meant.length ? meant : files;
  const listed = all.slice(0, LISTED);
  for (const { path } of listed) reading.evidence.files.add(path);
  const paragraphs = [
    phrases.count(files.length, types.join(", ")),
    meant !== files && phrases.matching(meant.length, noun),
    listed.map(({ name, title }) => `- ${asMarkdown(title ? `${name}: ${title}` : name)}`).join("\n"),
    all.length > LISTED && phrases.more(all.length - LISTED),
  ];
  return uncited("catalogue", paragraphs.filter(Boolean).join("\n\n"));
}
