/** Where a block lies in its file. Pages, slides and rows count from 1. */
export interface Place {
  page?: number;
  slide?: number;
  sheet?: string;
}

export interface Heading extends Place {
  kind: "heading";
  /** 1 is the outermost. */
  level: number;
  text: string;
}

/** A paragraph holds no line break that was only a wrap. Code keeps its lines. */
export interface Text extends Place {
  kind: "paragraph" | "code";
  text: string;
}

export interface Table extends Place {
  kind: "table";
  /** The lines without which a row cannot be understood: the title, the unit line and the header row. */
  head: string[];
  /** Cells in order, joined by " | ". `number` is the row's number in its sheet. */
  rows: { text: string; number?: number }[];
}

export type Block = Heading | Text | Table;

/** A table has a line for each row, and any other block one. */
export const linesOfBlock = (block: Block): string[] =>
  block.kind === "table" ? [...block.head, ...block.rows.map((row) => row.text)] : [block.text];

/** A file as it was read: plain data, in reading order. */
export interface Document {
  title?: string;
  author?: string;
  /** As 2027-01-31. */
  date?: string;
  blocks: Block[];
  /** Set when pages or images with no usable text were left out. Reading again with `ocr` includes them. */
  needsOcr?: boolean;
}

export interface ReadOptions {
  /** The file's name. Its extension only decides between formats that the content cannot tell apart. */
  name: string;
  password?: string;
  ocr?: boolean;
  /** Call after each page or part: a reader that falls silent for too long is taken to hang. */
  onProgress?: () => void;
}

/** Reads a file that lies within another, such as a mail's attachment. */
export type ReadInner = (bytes: Uint8Array, name: string) => Promise<Document>;

export type ReadFailure = "needs-password" | "unsupported" | "failed";

/** A file that cannot be read. The message names the cause and, where there is one, the cure. */
export class ReadError extends Error {
  constructor(
    readonly status: ReadFailure,
    message: string,
  ) {
    super(message);
  }
}

/** For a locked file of any format but PDF, whose password Lectern can take. */
export const lockedError = (): ReadError =>
  new ReadError("needs-password", "This file is locked with a password. Save a copy without one.");
