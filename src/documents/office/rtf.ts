import { decode, encodingExists } from "iconv-lite";
import type { Block, Document } from "../document.js";
import { checkLimit, MAX_MARKUP_DEPTH } from "../limits.js";
import { textBlock } from "../structure/blocks.js";
import { isoDay, realAuthor, realTitle } from "../structure/metadata.js";
import { caretBetween } from "../structure/superscript.js";
import { gridBlocks } from "../structure/table.js";

const TOKEN = /\\([a-zA-Z]+)(-?\d+)? ?|\\'([\da-fA-F]{2})|\\([^])|([{}])|([^\\{}\r\n]+)/;

type Target = "body" | "aside" | "title" | "author" | "none";
/** Where the text of a group that starts with each word goes. Any other group marked `\*` is skipped. */
const TARGETS = new Map<string, Target>([
  ...(["footnote", "shptxt", "annotation"] as const).map((word) => [word, "aside"] as const),
  ["title", "title"],
  ["author", "author"],
  ..."fonttbl colortbl stylesheet info pict fldinst sp header headerl headerr headerf footer footerl footerr footerf nonesttables pntxta pntxtb shprslt xe tc"
    .split(" ")
    .map((word) => [word, "none"] as const),
]);
const CHARACTERS = new Map(
  Object.entries({
    tab: "\t",
    line: "\n",
    emdash: "—",
    endash: "–",
    lquote: "‘",
    rquote: "’",
    ldblquote: "“",
    rdblquote: "”",
    bullet: "•",
    nestcell: " ",
    nestrow: " ",
    "~": " ",
    _: "-",
  }),
);
/** The code page of each `\fcharset`. */
const CODE_PAGES: Record<number, number> = {
  0: 1252,
  77: 10000,
  128: 932,
  129: 949,
  134: 936,
  136: 950,
  161: 1253,
  162: 1254,
  163: 1258,
  177: 1255,
  178: 1256,
  186: 1257,
  204: 1251,
  222: 874,
  238: 1250,
};

/** The settings that a group inherits, and that end with it. */
interface Group {
  target: Target;
  font?: number;
  isHidden?: boolean;
  isRaised?: boolean;
  inTable?: boolean;
  level?: number;
  /** How many characters follow each `\u` for programs that do not know Unicode. */
  substitutes: number;
}

class RtfReader {
  private group: Group = { target: "body", substitutes: 1 };
  private readonly outer: Group[] = [];
  private readonly texts: Record<Target, string> = { body: "", aside: "", title: "", author: "", none: "" };
  private readonly fontPages = new Map<number | undefined, number | undefined>();
  private codePage = 1252;
  /** Bytes not yet decoded, since one Chinese character is written as two. */
  private bytes = "";
  private toSkip = 0;
  private readonly blocks: Block[][] = [];
  private readonly cell: Block[] = [];
  private readonly row: Block[][] = [];
  private readonly rows: Block[][][] = [];

  read(source: string): Omit<Document, "date"> {
    const tokens = new RegExp(TOKEN, "g");
    for (let token; (token = tokens.exec(source));) {
      const [, word, number, hex, symbol, brace, text] = token;
      if (hex) this.addBytes(String.fromCharCode(parseInt(hex, 16)));
      else if (text || (symbol && "\\{}".includes(symbol))) this.addBytes(text ?? symbol!);
      else if (word === "bin") tokens.lastIndex += Math.max(0, Number(number ?? 0));
      else {
        this.decodeBytes();
        if (brace === "{") this.open();
        else if (brace === "}") this.close();
        else if (symbol === "*") this.star(source.slice(tokens.lastIndex, tokens.lastIndex + 12));
        else this.control(word ?? symbol!, Number(number ?? 1));
      }
    }
    if (this.outer.length) throw new Error("it ends in mid-text");
    return {
      title: realTitle(this.texts.title),
      author: realAuthor(this.texts.author),
      blocks: this.blocks.flat(),
    };
  }

  private open(): void {
    checkLimit(this.outer.push(this.group), MAX_MARKUP_DEPTH, "or more levels of nested markup");
    this.group = { ...this.group };
  }

  private close(): void {
    if (this.outer.length === 1) this.endParagraph(false);
    const { target } = this.group;
    this.group = this.outer.pop() ?? this.group;
    if (target === "aside" && this.group.target !== "aside") this.texts.aside += "\n";
    if (this.outer.length === 0) this.group.target = "none";
    this.toSkip = 0;
  }

  private star(following: string): void {
    if (!/^\s*\\(shpinst|footnote|annotation)\b/.test(following)) this.group.target = "none";
  }

  private addBytes(bytes: string): void {
    if (this.group.target !== "none") this.bytes += bytes.slice(this.toSkip);
    this.toSkip = Math.max(0, this.toSkip - bytes.length);
  }

  private decodeBytes(): void {
    if (!this.bytes) return;
    const page = this.fontPages.get(this.group.font) ?? this.codePage;
    const encoding = page === 10000 ? "macintosh" : page === 65001 ? "utf-8" : `cp${page}`;
    if (!encodingExists(encoding)) throw new Error(`its code page ${page} is unknown`);
    this.write(decode(Buffer.from(this.bytes, "latin1"), encoding));
    this.bytes = "";
  }

  private write(text: string): void {
    const { target, isHidden, isRaised } = this.group;
    if (isHidden || target === "none") return;
    this.texts[target] += (isRaised ? caretBetween(this.texts[target], text) : "") + text;
  }

  private control(word: string, number: number): void {
    const { group } = this;
    const target = TARGETS.get(word);
    if (target) group.target = target === "aside" && group.target === "none" ? "none" : target;
    else if (CHARACTERS.has(word)) this.write(CHARACTERS.get(word)!);
    else if (word === "u") {
      this.write(String.fromCharCode(number));
      this.toSkip = group.substitutes;
    } else if (word === "uc") group.substitutes = number;
    else if (word === "ansicpg") this.codePage = number || this.codePage;
    else if (word === "f" || word === "deff") group.font = number;
    else if (word === "fcharset") this.fontPages.set(group.font, CODE_PAGES[number]);
    else if (word === "deleted" || word === "v") group.isHidden = number !== 0;
    else if (/^(super|sub|nosupersub)$/.test(word)) group.isRaised = word === "super" && number !== 0;
    else if (word === "plain") group.isHidden = group.isRaised = false;
    else if (word === "pard") group.inTable = group.level = undefined;
    else if (word === "intbl") group.inTable = true;
    else if (word === "outlinelevel") group.level = number < 9 ? number + 1 : undefined;
    else if (/^(par|sect|page|cell|row|\n|\r)$/.test(word)) this.boundary(word);
  }

  private boundary(word: string): void {
    if (this.group.target !== "body") return this.write("\n");
    if (word === "row") this.rows.push(this.row.splice(0));
    else this.endParagraph(word === "cell" || this.group.inTable === true);
    if (word === "cell") this.row.push(this.cell.splice(0));
  }

  private endParagraph(inTable: boolean): void {
    const asides = this.texts.aside.split("\n").flatMap((text) => textBlock(text));
    const blocks = [...textBlock(this.texts.body, this.group.level), ...asides];
    this.texts.body = this.texts.aside = "";
    if (inTable) this.cell.push(...blocks);
    else
      this.blocks.push(
        gridBlocks(this.rows.splice(0)),
        this.row.splice(0).flat(),
        this.cell.splice(0),
        blocks,
      );
  }
}

export function readRtf(bytes: Uint8Array): Document {
  const source = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
  const created = /\\creatim\\yr(\d+)\\mo(\d+)\\dy(\d+)/.exec(source)?.slice(1);
  return {
    ...new RtfReader().read(source),
    date: isoDay(created?.map((part) => part.padStart(2, "0")).join("-")),
  };
}
