import { sep } from "node:path";

/** Gives a file's name, with as many of its folders as tell it from the others: "2023/report.pdf". */
export function namesAmong(paths: string[]): (path: string) => string {
  const endingsOf = (path: string) => path.split(sep).map((_, i, parts) => parts.slice(-1 - i).join(sep));
  const counts = new Map<string, number>();
  for (const ending of [...new Set(paths)].flatMap(endingsOf))
    counts.set(ending, (counts.get(ending) ?? 0) + 1);
  return (path) => endingsOf(path).find((ending) => counts.get(ending) === 1) ?? path;
}
