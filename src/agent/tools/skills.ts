import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { basename, join, resolve, sep } from "node:path";
import * as z from "zod";
import { messageOf } from "../../base/errors.js";
import { packagePath } from "../../base/package.js";
import { isWithin } from "../../base/paths.js";
import { fold } from "../../base/text/words.js";
import { validate } from "../../base/validate.js";
import { decodeText } from "../../documents/text/decode.js";
import type { Settings } from "../../settings/settings.js";
import { plain } from "../evidence.js";
import { clipped } from "../loop/budget.js";
import { type Tool, tool } from "../loop/tool.js";
import { sharedWith, tellingTerms } from "./cues.js";

const MAIN_FILE = "SKILL.md";
const FRONT_MATTER = /^\s*---\n([^]*?)\n---[ \t]*(?:\n|$)/;
const MOST_FILE_BYTES = 1e6;
const LISTED_FILES = 30;
const MOST_OFFERED = 4;
const DESCRIPTION_TOKENS = 120;
/** So many words of its description, in a question, call for a skill. */
const TELLING_WORDS = 3;

const frontMatter = z.object({
  name: z.string().trim().min(1).max(64).optional(),
  description: z.string().trim().min(1),
  metadata: z.object({ triggers: z.string().optional() }).nullish(),
});

export interface Skill {
  name: string;
  description: string;
  /** Phrases that call for it, besides its name. */
  triggers: string[];
  folder: string;
  enabled: boolean;
}

export interface SkillList {
  /** Where the library's own skills go. */
  folder: string;
  skills: Skill[];
  /** Why some could not be read. */
  notices: string[];
}

async function textOf(path: string): Promise<string> {
  if ((await stat(path)).size > MOST_FILE_BYTES) throw new Error("It is larger than 1 MB.");
  return decodeText(await readFile(path));
}

async function readSkill(folder: string): Promise<Omit<Skill, "enabled">> {
  const { parse } = await import("yaml");
  const [, head = ""] = FRONT_MATTER.exec(await textOf(join(folder, MAIN_FILE))) ?? [];
  const {
    name = basename(folder),
    description,
    metadata,
  } = validate(frontMatter, parse(head) ?? {}, "Its front matter is wrong");
  const triggers = metadata?.triggers?.split(/[,，]/).map((phrase) => phrase.trim()) ?? [];
  return { name, description, triggers: triggers.filter(Boolean), folder };
}

/** Lectern's own, the library's, and those of the `skillFolders` setting. A later one replaces an earlier of its name. */
export async function listSkills(
  library: string,
  { skillFolders, disabledSkills }: Settings,
): Promise<SkillList> {
  const own = join(library, "skills");
  const skills = new Map<string, Skill>();
  const notices: string[] = [];
  for (const root of [packagePath("skills"), own, ...skillFolders]) {
    const names = await readdir(root).catch((error: unknown): string[] => {
      if (root !== own) notices.push(`The skills in ${root} cannot be read (${messageOf(error)}).`);
      return [];
    });
    for (const folder of names.includes(MAIN_FILE) ? [root] : names.sort().map((name) => join(root, name)))
      try {
        const skill = await readSkill(folder);
        skills.set(skill.name, { ...skill, enabled: !disabledSkills.includes(skill.name) });
      } catch (error) {
        if (!/^(ENOENT|ENOTDIR)/.test(messageOf(error)))
          notices.push(`${join(folder, MAIN_FILE)} is left out. ${messageOf(error)}`);
      }
  }
  return { folder: own, skills: [...skills.values()], notices };
}

/** Those whose name or trigger the question has, or much of whose description. */
export function skillsFor(skills: Skill[], question: string): Skill[] {
  const shared = sharedWith(question);
  const isCalledFor = ({ name, description, triggers }: Skill) =>
    shared(name) >= Math.max(1, tellingTerms(name).length) ||
    triggers.some((phrase) => fold(question).includes(fold(phrase))) ||
    shared(description) >= Math.max(TELLING_WORDS, tellingTerms(question).length / 2);
  return skills.filter((skill) => skill.enabled && isCalledFor(skill)).slice(0, MOST_OFFERED);
}

export const skillsNote = (skills: Skill[]): string =>
  plain(
    [
      "If one of these skills fits, first get its instructions with use_skill:",
      ...skills.map(({ name, description }) => `- ${name}: ${clipped(description, DESCRIPTION_TOKENS)}`),
    ].join("\n"),
  );

const isHidden = (path: string) => path.split(sep).some((part) => part.startsWith("."));

/** The packaged app's archive can be listed only a folder at a time. */
async function filesIn(folder: string, below = ""): Promise<string[]> {
  const entries = await readdir(join(folder, below), { withFileTypes: true });
  const nested = entries
    .filter(({ name }) => !isHidden(name) && name !== "node_modules")
    .map(async (entry) =>
      entry.isDirectory() ? filesIn(folder, `${below}${entry.name}/`) : [below + entry.name],
    );
  return (await Promise.all(nested)).flat().sort();
}

export const useSkill = (skills: Skill[]): Tool =>
  tool({
    name: "use_skill",
    description: "Get a skill's instructions, or one of its files.",
    reach: "library",
    input: z.object({ name: z.string().trim().min(1), file: z.string().optional() }),
    async run({ name, file }, room) {
      const skill = skills.find((skill) => fold(skill.name) === fold(name));
      if (!skill) throw new Error(`The skills are: ${skills.map(({ name }) => name).join(", ")}.`);
      const folder = await realpath(skill.folder);
      const others = (await filesIn(folder)).filter((other) => other !== MAIN_FILE);
      const listing = others.length ? `Its files: ${others.slice(0, LISTED_FILES).join(", ")}` : "";
      if (!file || file === MAIN_FILE) {
        const body = (await textOf(join(folder, MAIN_FILE))).replace(FRONT_MATTER, "").trim();
        return { text: plain(`${clipped(body, room)}\n\n${listing}`.trim()) };
      }
      // A link in a skill from elsewhere must not lead to the user's other files.
      const path = await realpath(resolve(folder, file)).catch(() => "");
      if (!isWithin(path, folder) || isHidden(path.slice(folder.length)))
        throw new Error(`${name} has no file called ${file}. ${listing}`.trim());
      return { text: plain(clipped(await textOf(path), room)) };
    },
  });
