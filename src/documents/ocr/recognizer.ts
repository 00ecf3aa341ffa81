import type { Canvas } from "@napi-rs/canvas";
import type Tesseract from "tesseract.js";
import { encode, keepOnly, turn } from "./canvas.js";
import { type Language, startTesseract } from "./tesseract.js";

/** Confidences run from 0 to 100. A reading this sure is not tried again. */
const SURE = 80;
/** A reading this good has the right script, the right way up. */
const FAIR = 62;
/** Below this, a line is what Tesseract makes of a drawing or a photograph. */
const LEGIBLE = 50;
const NOISE = 35;
/** The traditional model confidently reads simplified characters as traditional ones, so it must win clearly. */
const TRADITIONAL_HANDICAP = 6;
/** On the orientation detector's own scale. */
const SURE_ORIENTATION = 5;

/** The lines of a picture, with boxes in pixels of the picture once it is turned `degrees` clockwise. */
export interface Reading {
  lines: Tesseract.Line[];
  degrees: number;
  width: number;
  height: number;
}

interface Plan {
  language: Language;
  degrees: number;
}

interface Attempt extends Reading, Plan {
  confidence: number;
}

/** The mean confidence of the lines, by their length. Short ones count for little: they are mostly specks. */
function confidenceOf(lines: Tesseract.Line[]): number {
  const weightOf = (line: Tesseract.Line) => line.text.replace(/[^\p{L}\d]/gu, "").length ** 2;
  const total = lines.reduce((sum, line) => sum + weightOf(line), 0);
  return lines.reduce((sum, line) => sum + (line.confidence * weightOf(line)) / (total || 1), 0);
}

const isChinese = (line: Tesseract.Line): boolean =>
  line.confidence >= LEGIBLE && /\p{sc=Han}.?\p{sc=Han}/u.test(line.text);

/** Reads pictures of English or Chinese text, whichever way up. Call `close` to end its threads. */
export class Recognizer {
  private readonly workers = new Map<Language, Tesseract.Worker>();
  /** What suited the page before is tried first: the pages of one document are alike. */
  private last?: Plan;

  constructor(private readonly onProgress?: () => void) {}

  private async worker(language: Language): Promise<Tesseract.Worker> {
    if (!this.workers.has(language)) this.workers.set(language, await startTesseract(language));
    return this.workers.get(language)!;
  }

  private async attempt(picture: Canvas, plan: Plan): Promise<Attempt> {
    const turned = turn(picture, plan.degrees);
    const worker = await this.worker(plan.language);
    const { data } = await worker.recognize(encode(turned), {}, { blocks: true });
    this.onProgress?.();
    const found = (data.blocks ?? []).flatMap((block) => block.paragraphs.flatMap(({ lines }) => lines));
    const lines = found.filter((line) => /[\p{L}\d]{2}/u.test(line.text));
    // Tesseract reads a sideways English line by itself, but then gives boxes that cannot be laid out.
    const upright = found.filter(({ bbox }) => bbox.x1 - bbox.x0 >= bbox.y1 - bbox.y0);
    const handicap = plan.language === "chi_tra" ? TRADITIONAL_HANDICAP : 0;
    const confidence = upright.length * 2 > found.length ? confidenceOf(found) - handicap : 0;
    const attempt = { ...plan, lines, width: turned.width, height: turned.height, confidence };
    // The Chinese models read English too, but worse than they believe.
    return plan.language === "eng" || lines.some(isChinese)
      ? attempt
      : { ...attempt, confidence: Math.min(confidence, LEGIBLE) };
  }

  /** The ways to read a picture, likeliest first. Tesseract reads one language at a time far better than two. */
  private async *plans(picture: Canvas, best: () => number): AsyncGenerator<Plan> {
    if (this.last) yield this.last;
    const { data: guess } = await (await this.worker("osd")).detect(encode(picture));
    const degrees = guess.orientation_degrees ?? 0;
    const isHan = /Han|Japanese|Korean|Katakana|Hiragana/.test(guess.script ?? "");
    const [likely, other]: [Language[], Language] = isHan
      ? [["chi_sim", "chi_tra"], "eng"]
      : [["eng"], "chi_sim"];
    for (const language of likely) yield { language, degrees };
    if (best() < FAIR) yield { language: other, degrees };
    // The guess is often wrong where there is little text.
    if ((guess.orientation_confidence ?? 0) > SURE_ORIENTATION) return;
    for (const degrees of [0, 90, 270, 180]) {
      for (const language of ["eng", "chi_sim"] as const) if (best() < FAIR) yield { language, degrees };
    }
  }

  /** On an English page, the lines that were not understood may be Chinese. */
  private async withChineseLines(picture: Canvas, { lines, degrees }: Reading): Promise<Tesseract.Line[]> {
    const doubtful = lines.filter((line) => line.confidence < FAIR && line.text.length > 5);
    if (doubtful.length === 0) return lines;
    const only = keepOnly(
      turn(picture, degrees),
      doubtful.map((line) => line.bbox),
    );
    const again = await this.attempt(only, { language: "chi_sim", degrees: 0 });
    const chinese = again.lines.filter((line) => isChinese(line) && line.confidence >= SURE);
    const isWithin = ({ bbox: a }: Tesseract.Line, { bbox: b }: Tesseract.Line) =>
      a.x0 < b.x1 && a.x1 > b.x0 && a.y0 + a.y1 > 2 * b.y0 && a.y0 + a.y1 < 2 * b.y1;
    return [
      ...new Set(
        lines.map(
          (line) => (doubtful.includes(line) && chinese.find((other) => isWithin(other, line))) || line,
        ),
      ),
    ];
  }

  async read(picture: Canvas): Promise<Reading> {
    const attempts: Attempt[] = [];
    const confidence = () => Math.max(0, ...attempts.map((attempt) => attempt.confidence));
    for await (const plan of this.plans(picture, confidence)) {
      if (attempts.some(({ language, degrees }) => language === plan.language && degrees === plan.degrees))
        continue;
      attempts.push(await this.attempt(picture, plan));
      if (confidence() >= SURE) break;
    }
    const best = attempts.sort((a, b) => b.confidence - a.confidence)[0]!;
    if (best.confidence >= FAIR) this.last = { language: best.language, degrees: best.degrees };
    // Read the wrong way up or in the wrong script, a picture gives stray words among the noise.
    if (best.confidence <= NOISE) return { ...best, lines: [] };
    const lines = best.language === "eng" ? await this.withChineseLines(picture, best) : best.lines;
    return { ...best, lines: lines.filter((line) => line.confidence >= LEGIBLE) };
  }

  async close(): Promise<void> {
    await Promise.all([...this.workers.values()].map((worker) => worker.terminate()));
    this.workers.clear();
  }
}
