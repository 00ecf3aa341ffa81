import { readFile } from "node:fs/promises";
import { basename, join, relative, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { onDisk } from "../base/paths.js";

export const IGNORE_FILES = [".gitignore", ".lecternignore"];

const patterns = (list: string) => ignore({ allowRelativePaths: true }).add(list.split(/\s+/));

const DEFAULTS: [Ignore, string][] = [
  [
    patterns(`*.pem *.key *.p12 *.pfx *.p8 *.jks *.keystore *.kdbx *.ppk *.gpg *.ovpn *.env *.tfstate *.tfvars .env .env.*
      id_rsa* id_dsa* id_ecdsa* id_ed25519* credentials credentials.json credentials.csv credentials.y*ml secrets.json
      secrets.y*ml secrets.toml client_secret*.json service-account*.json service_account*.json *accessKeys.csv`),
    "It may hold keys or credentials.",
  ],
  [patterns("~$* ~*.tmp .~lock.*"), "It is an Office lock file."],
  [patterns(".* Thumbs.db desktop.ini __MACOSX/ $RECYCLE.BIN/"), "It is hidden."],
  [patterns("node_modules/ __pycache__/"), "It holds a program's packages."],
];

/** The rules that hold in one folder: the defaults, and the ignore files from the added folder down to it. */
export class IgnoreRules {
  constructor(private readonly files: { folder: string; name: string; rules: Ignore }[] = []) {}

  /** The rules inside `folder`, given a way to tell which files it holds. */
  async enter(folder: string, holds: (name: string) => boolean): Promise<IgnoreRules> {
    const found = IGNORE_FILES.filter(holds).map(async (name) => {
      const text = await new Response(await readFile(onDisk(join(folder, name)))).text();
      return { folder, name, rules: ignore({ allowRelativePaths: true }).add(text) };
    });
    return found.length ? new IgnoreRules([...this.files, ...(await Promise.all(found))]) : this;
  }

  /** Why an entry is left out, if it is. As in git, the nearest rule decides, and `!name` lets an entry in. */
  reasonToIgnore(path: string, isFolder: boolean): string | undefined {
    const slash = isFolder ? "/" : "";
    for (const file of this.files.toReversed()) {
      const { ignored, unignored } = file.rules.test(
        relative(file.folder, path).replaceAll(sep, "/") + slash,
      );
      if (ignored) return `${join(file.folder, file.name)} names it.`;
      // A repository may track a key or a hidden file; only Lectern's own file overrides the defaults.
      if (unignored && file.name === ".lecternignore") return undefined;
      if (unignored) break;
    }
    return DEFAULTS.find(([rules]) => rules.ignores(basename(path) + slash))?.[1];
  }
}
