import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { create, type Font } from "fontkit";

/** A font that is installed, or one of the two that every PDF reader has. */
export interface Face {
  name: string;
  path?: string;
  /** Which of a collection. */
  member?: string;
  has(character: string): boolean;
}

const FOLDERS = [
  "/usr/share/fonts",
  "/usr/local/share/fonts",
  "/System/Library/Fonts",
  "/Library/Fonts",
  ...[".fonts", ".local/share/fonts", "Library/Fonts"].map((folder) => join(homedir(), folder)),
  ...(process.env.WINDIR ? [join(process.env.WINDIR, "Fonts")] : []),
];

/** Files that Linux, macOS and Windows come with, in order of preference: Latin, then Chinese, then other scripts. */
const FILES = {
  regular: [
    /^(NotoSans-Regular|LiberationSans-Regular|Arial|DejaVuSans)\.ttf$/i,
    /^(NotoSans(CJK(sc)?|SC)-Regular|SourceHanSans(SC|CN)?-Regular|msyh|Hiragino Sans GB)\.(tt[cf]|otf)$/i,
    /^(wqy-(microhei|zenhei)|DroidSansFallback(Full)?|simsun|STHeiti Light|Arial Unicode)\.tt[cf]$/i,
    /^(malgun|AppleSDGothicNeo|Nirmala|LeelawUI|seguisym|NotoSans[a-z]+-Regular)\.tt[cf]$/i,
  ],
  bold: [
    /^(NotoSans-Bold|LiberationSans-Bold|Arial Bold|arialbd|DejaVuSans-Bold)\.ttf$/i,
    /^(NotoSans(CJK(sc)?|SC)-Bold|SourceHanSans(SC|CN)?-Bold|msyhbd)\.(tt[cf]|otf)$/i,
  ],
};

const WINDOWS_1252 = /[ -~\u00a0-\u00ff€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]/;
const builtIn = (name: string): Face => ({ name, has: (character) => WINDOWS_1252.test(character) });

function filesIn(folder: string): string[] {
  try {
    return readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** It is opened when a character first calls for it. One that cannot be read has no characters. */
function installed(path: string): Face {
  let font: Font | null | undefined;
  const face: Face = {
    name: path,
    path,
    has: (character) => Boolean(open()?.hasGlyphForCodePoint(character.codePointAt(0)!)),
  };
  function open() {
    if (font !== undefined) return font;
    try {
      const file = create(readFileSync(path));
      if (!("fonts" in file)) return (font = file);
      font = file.fonts.find(({ postscriptName }) => postscriptName?.includes("CJKsc-")) ?? file.fonts[0]!;
      face.member = font.postscriptName ?? undefined;
      return font;
    } catch {
      return (font = null);
    }
  }
  return face;
}

/** The faces to try for each character, in order. Lectern ships none: a font for Chinese alone is 16 MB. */
export function systemFaces(): Record<"regular" | "bold", Face[]> {
  const paths = FOLDERS.flatMap(filesIn).sort();
  const matching = (patterns: RegExp[]) =>
    patterns.flatMap((pattern) => paths.filter((path) => pattern.test(basename(path))).map(installed));
  const regular = [...matching(FILES.regular), builtIn("Helvetica")];
  return { regular, bold: [...matching(FILES.bold), builtIn("Helvetica-Bold"), ...regular] };
}
