import type { FileEntry, Files, FileStatus } from "../store/files.js";

export interface SyncReport {
  files: { path: string; status: Exclude<FileStatus, "stale"> | "unchanged"; reason?: string }[];
  /** Passages embedded by this run. */
  embedded: number;
  /** From the start until every text page could be found by keyword. */
  keywordReadyMs: number;
  /** What search lacks, such as a model that could not be downloaded. */
  notices: string[];
}

/** What became of each file at and below `paths` in a job that read the `changed` ones. */
export function outcomes(
  files: Files,
  paths: string[] | undefined,
  changed: Set<string>,
): SyncReport["files"] {
  const outcomeOf = ({ path, status }: FileEntry) => {
    if (status === "stale") return files.get(path)?.settled ? "failed" : "pending";
    return status === "indexed" && !changed.has(path) ? "unchanged" : status;
  };
  const listed = paths?.flatMap((path) => files.list(path)) ?? files.list();
  return [...new Map(listed.map((file) => [file.path, file])).values()].map((file) => ({
    path: file.path,
    status: outcomeOf(file),
    ...(file.reason && { reason: file.reason }),
  }));
}
