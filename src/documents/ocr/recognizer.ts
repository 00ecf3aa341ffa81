import { type Canvas, createCanvas } from "@napi-rs/canvas";
import type Tesseract from "tesseract.js";
import { type Language, startTesseract } from "./tesseract.js";

const PAGE_WIDTH_PIXELS = 1700;
const MAX_PIXELS = 24_000_000;
/** Confidences run from 0 to 100. A reading this sure is not tried in another language. */
const SURE = 80;
/** Below this, a line is what Tesseract makes of a drawing or a photograph. */
const LEGIBLE = 50;

/** The lines of a picture, with boxes in pixels of the picture once it is turned `degrees` clockwise. */
export interface Reading {
  lines: Tesseract.Line[];
  degrees: number;
  width: number;
  height: number;
}

interface Attempt extends Reading {
  language: Language;
  confidence: number;
}

/** The scale at which Tesseract reads a picture or a page best. */
export const scaleFor = (width: number, height: number, maxScale: number): number =>
  Math.min(PAGE_WIDTH_PIXELS / Math.min(width, height), Math.sqrt(MAX_PIXELS / (width * height)), maxScale);

function turn(picture: Canvas, degrees: number): Canvas {
  if (degrees === 0) return picture;
  const { width, height } = picture;
  const turned = degrees % 180 ? createCanvas(height, width) : createCanvas(width, height);
  const context = turned.getContext("2d");
  context.translate(turned.width / 2, turned.height / 2);
  context.rotate((degrees * Math.PI) / 180);
  context.drawImage(picture, -width / 2, -height / 2);
  return turned;
}

/** As a grey PGM file, which takes no time to write or read. */
function encode(picture: Canvas): Buffer {
  const colours = picture.data();
  const greys = Buffer.allocUnsafe(colours.length / 4);
  for (let at = 0; at < greys.length; at++)
    greys[at] = (colours[at * 4]! + 2 * colours[at * 4 + 1]! + colours[at * 4 + 2]!) >> 2;
  return Buffer.concat([Buffer.from(`P5\n${picture.width} ${picture.height}\n255\n`), greys]);
}

/** Reads pictures of English or Chinese text, whichever way up. Call `close` to end its threads. */
export class Recognizer {
  private readonly workers = new Map<Language, Tesseract.Worker>();
  /** The pages of one document share their script, so the last to succeed goes first. */
  private chinese: Language[] = ["chi_sim", "chi_tra"];

  constructor(private readonly onProgress?: () => void) {}

  private async worker(language: Language): Promise<Tesseract.Worker> {
    if (!this.workers.has(language)) this.workers.set(language, await startTesseract(language));
    return this.workers.get(language)!;
  }

  private async attempt(picture: Canvas, language: Language, degrees: number): Promise<Attempt> {
    const turned = turn(picture, degrees);
    const { data } = await (
      await this.worker(language)
    ).recognize(encode(turned), {}, { blocks: true, text: true });
    const lines = (data.blocks ?? [])
      .flatMap((block) => block.paragraphs.flatMap((paragraph) => paragraph.lines))
      .filter((line) => line.confidence >= LEGIBLE && /[\p{L}\d]{2}/u.test(line.text));
    return {
      lines,
      degrees,
      width: turned.width,
      height: turned.height,
      language,
      confidence: lines.length ? data.confidence : 0,
    };
  }

  async read(picture: Canvas): Promise<Reading> {
    const { data: guess } = await (await this.worker("osd")).detect(encode(picture));
    const degrees = guess.orientation_degrees ?? 0;
    const isChinese = /Han|Japanese|Korean|Katakana|Hiragana/.test(guess.script ?? "");
    // Tesseract reads one language at a time far better than two. On little text the guess is often wrong.
    const languages: Language[] = isChinese ? [...this.chinese, "eng"] : ["eng", ...this.chinese];
    const others = [0, 90, 270, 180].filter((other) => other !== degrees);
    const plans = [
      ...languages.map((language) => ({ language, degrees })),
      ...others.flatMap((degrees) =>
        (["eng", this.chinese[0]!] as const).map((language) => ({ language, degrees })),
      ),
    ];

    let best: Attempt | undefined;
    for (const plan of plans) {
      const isOrientationSettled =
        (guess.orientation_confidence ?? 0) > 5 || (best?.confidence ?? 0) > LEGIBLE + 10;
      if (best && (best.confidence >= SURE || (plan.degrees !== degrees && isOrientationSettled))) break;
      const attempt = await this.attempt(picture, plan.language, plan.degrees);
      this.onProgress?.();
      if (!best || attempt.confidence > best.confidence) best = attempt;
    }
    if (best!.language === this.chinese[1]) this.chinese = this.chinese.toReversed();
    return best!;
  }

  async close(): Promise<void> {
    await Promise.all([...this.workers.values()].map((worker) => worker.terminate()));
    this.workers.clear();
  }
}
