import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** The path of a file that ships with Lectern, given from the package's root. */
export const packagePath = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const readManifest = () =>
  JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as Record<"version" | "description", string>;
