import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import Tesseract from "tesseract.js";
import { ReadError } from "../document.js";

/** "osd" reads no words: it finds a page's orientation and script. */
export type Language = "eng" | "chi_sim" | "chi_tra" | "osd";

/** Starts Tesseract in a thread, with data from the installed packages: by default it would download them. */
export async function startTesseract(language: Language): Promise<Tesseract.Worker> {
  const data = dirname(createRequire(import.meta.url).resolve(`@tesseract.js-data/${language}`));
  const isLegacy = language === "osd";
  const worker = await new Promise<Tesseract.Worker>((resolve, reject) => {
    Tesseract.createWorker(language, isLegacy ? Tesseract.OEM.TESSERACT_ONLY : Tesseract.OEM.LSTM_ONLY, {
      langPath: join(data, "4.0.0_best_int"),
      cacheMethod: "none",
      legacyCore: isLegacy,
      legacyLang: isLegacy,
      // A failed start is told only to this handler.
      errorHandler: (cause) => reject(new ReadError("failed", `OCR could not start: ${String(cause)}`)),
    }).then(resolve, reject);
  });
  await worker.setParameters({
    tessedit_pageseg_mode: Tesseract.PSM.AUTO,
    preserve_interword_spaces: "1",
    user_defined_dpi: "200",
    debug_file: "/dev/null",
  });
  return worker;
}
