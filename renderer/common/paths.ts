/** A backslash is an ordinary character, except on Windows. */
const separatorOf = (path: string) => (path.startsWith("/") ? "/" : "\\");
const partsOf = (path: string) => path.split(separatorOf(path));

export const nameOf = (path: string): string => partsOf(path).at(-1) || path;

export const folderNameOf = (path: string): string => partsOf(path).at(-2) ?? "";

export const isWithin = (path: string, folder: string): boolean =>
  partsOf(folder).every((part, i) => !part || part === partsOf(path)[i]);

/** Names each of the paths that are shown together, with as many folders as tell it from the rest: 2023/report.pdf. */
export function namer(shown: (string | { path: string })[]): (path: string) => string {
  const paths = [...new Set(shown.map((each) => (typeof each === "string" ? each : each.path)))];
  return (path) => {
    const [parts, separator] = [partsOf(path), separatorOf(path)];
    let name = parts.pop()!;
    while (parts.length && paths.some((other) => other !== path && other.endsWith(separator + name)))
      name = parts.pop()! + separator + name;
    return name || path;
  };
}
