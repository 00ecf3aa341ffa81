import PostalMime, { type Address, type Attachment } from "postal-mime";
import { type Block, type Document, ReadError, type ReadInner } from "../document.js";
import { textBlock } from "../structure/blocks.js";
import { isoDay } from "../structure/metadata.js";
import { plainBlocks } from "../text/plain.js";
import { htmlBlocks } from "./html-blocks.js";
import { readHtml } from "./html.js";

const MAX_LOGO_BYTES = 16 * 1024;

/** A small picture within the body, such as the logo under a signature. */
const isDecoration = ({ related, mimeType, content }: Attachment): boolean =>
  related === true && mimeType.startsWith("image/") && Buffer.byteLength(content) < MAX_LOGO_BYTES;

const namesOf = (addresses: (Address | undefined)[] = []): string =>
  addresses
    .flatMap((address) => address?.group ?? address ?? [])
    .map(({ name, address }) => (name && address ? `${name} <${address}>` : name || address))
    .join(", ");

/** The day where the mail was written, which its date in UTC may not be. */
const dayOf = (header = ""): string | undefined =>
  isoDay(new Date(`${/\d{1,2} \w{3} \d{4}/.exec(header)?.[0]} UTC`));

/** An attachment's blocks under a heading of its name. One that cannot be read says so, and the mail goes on. */
async function readAttached({ filename, content }: Attachment, read: ReadInner): Promise<Document> {
  const heading = textBlock(`Attachment: ${filename ?? "unnamed"}`, 1);
  try {
    const bytes = typeof content === "string" ? Buffer.from(content) : new Uint8Array(content);
    const { blocks, needsOcr } = await read(bytes, filename ?? "");
    const nested = blocks.map((block): Block =>
      block.kind === "heading" ? { ...block, level: block.level + 1 } : block,
    );
    return { blocks: [...heading, ...nested], needsOcr };
  } catch (error) {
    if (!(error instanceof ReadError)) throw error;
    return { blocks: [...heading, ...textBlock(`This attachment was not read. ${error.message}`)] };
  }
}

/** Reads a mail (EML), or a web page saved in one file (MHTML), which has the same form. */
export async function readMail(bytes: Uint8Array, read: ReadInner): Promise<Document> {
  const mail = await PostalMime.parse(bytes, { forceRfc822Attachments: true });
  if (mail.html && !mail.to && !mail.from?.address?.includes("@")) return readHtml(mail.html);

  const date = dayOf(mail.headers.find(({ key }) => key === "date")?.value) ?? isoDay(mail.date);
  const fields = { From: namesOf([mail.from]), To: namesOf(mail.to), Cc: namesOf(mail.cc), Date: date };
  const envelope = Object.entries(fields).flatMap(([name, value]) => (value ? `${name}: ${value}` : []));
  const rich = htmlBlocks(mail.html ?? "");
  const body = rich.length ? rich : plainBlocks(mail.text ?? "");

  const attached: Document[] = [];
  for (const attachment of mail.attachments.filter((one) => !isDecoration(one)))
    attached.push(await readAttached(attachment, read));
  return {
    title: mail.subject?.trim() || undefined,
    author: mail.from?.name || mail.from?.address,
    date,
    blocks: [
      ...textBlock(mail.subject ?? "", 1),
      ...textBlock(envelope.join("\n")),
      ...body,
      ...attached.flatMap(({ blocks }) => blocks),
    ],
    ...(attached.some(({ needsOcr }) => needsOcr) && { needsOcr: true }),
  };
}
