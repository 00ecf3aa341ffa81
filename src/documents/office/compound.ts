import { CFB } from "@e965/xlsx";
import { type Document, lockedError, ReadError, type ReadOptions } from "../document.js";
import { readDoc } from "./doc.js";
import { readSummary } from "./summary.js";

interface CompoundReader {
  read(bytes: Uint8Array, options: { type: "buffer" }): object;
  find(file: object, path: string): { content: ArrayLike<number> } | null;
}

/** Reads whichever format a compound file holds: the container of Office 97 to 2003, WPS and locked Office files. */
export async function readCompound(bytes: Uint8Array, options: ReadOptions): Promise<Document> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const reader = CFB as CompoundReader;
  const file = reader.read(buffer, { type: "buffer" });
  const stream = (name: string) => reader.find(file, `/${name}`)?.content;

  if (stream("EncryptedPackage")) throw lockedError();
  if (stream("Workbook") ?? stream("Book"))
    return (await import("../sheets/workbook.js")).readWorkbook(bytes, options);
  const word = stream("WordDocument");
  if (word) return { ...readSummary(stream("\x05SummaryInformation")), blocks: await readDoc(buffer, word) };
  if (stream("PowerPoint Document"))
    throw new ReadError(
      "unsupported",
      "Lectern cannot read PowerPoint 97–2003 files. Save it as PPTX or PDF.",
    );
  if (stream("__properties_version1.0"))
    throw new ReadError(
      "unsupported",
      "Lectern cannot read Outlook's MSG files. Save the message as EML or PDF.",
    );
  throw new ReadError(
    "unsupported",
    "Lectern cannot read this type of file. If it is a document, export it as PDF.",
  );
}
