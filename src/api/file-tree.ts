import { basename, dirname } from "node:path";
import { fold } from "../base/text/words.js";
import type { FileEntry, FileStatus } from "../store/files.js";
import type { Store } from "../store/store.js";

/** Each counts the files at or below a path. */
interface Counts {
  searchable: number;
  pending: number;
  problems: number;
  ignored: number;
}

export interface TreeRow extends Counts {
  path: string;
  name: string;
  /** 0 for what the user added, and throughout a flat list. */
  depth: number;
  /** The index of the row of its folder. */
  parent: number | null;
  /** Absent for a folder, unless it was left out whole. */
  file?: FileEntry;
}

export interface TreeView {
  open: string[];
  query: string;
  only?: keyof Counts;
}

interface Node {
  path: string;
  name: string;
  counts: Counts;
  file?: FileEntry;
  children: Node[];
  isSorted?: boolean;
  /** Its name and title, as a query is matched against them. */
  folded?: string;
}

const COUNTED_AS: Record<FileStatus, (keyof Counts)[]> = {
  indexed: [],
  pending: ["pending"],
  ignored: ["ignored"],
  stale: ["problems"],
  "needs-password": ["problems"],
  unsupported: ["problems"],
  failed: ["problems"],
  unavailable: ["problems"],
  "online-only": ["problems"],
};

const byName = new Intl.Collator(undefined, { numeric: true }).compare;
const noCounts = (): Counts => ({ searchable: 0, pending: 0, problems: 0, ignored: 0 });
const newNode = (path: string): Node => ({
  path,
  name: basename(path) || path,
  counts: noCounts(),
  children: [],
});

/** The added folders and files that lie inside no other. */
function rootsOf({ sources }: Store): string[] {
  const added = new Set(sources.all().flatMap(({ path, kind }) => (kind === "excluded" ? [] : path)));
  const isNested = (path: string): boolean =>
    path !== dirname(path) && (added.has(dirname(path)) || isNested(dirname(path)));
  return [...added].filter((path) => !isNested(path));
}

/** Cheap enough to ask for at every change. */
export function overviewOf(store: Store): Counts & { roots: string[] } {
  const counts = { ...noCounts(), searchable: store.files.countSearchable() };
  const sql = "SELECT status, count(*) AS files FROM files GROUP BY status";
  for (const { status, files } of store.db.all<{ status: FileStatus; files: number }>(sql))
    for (const kind of COUNTED_AS[status]) counts[kind] += files;
  return { ...counts, roots: rootsOf(store) };
}

/** The library's files under their folders, as they were at one moment. */
class FileTree {
  private readonly root = newNode("");
  private readonly nodes = new Map<string, Node>();

  constructor(store: Store) {
    for (const path of rootsOf(store)) this.attach(path, this.root);
    for (const file of store.files.list()) {
      this.nodeAt(file.path).file = file;
      const kinds = [...COUNTED_AS[file.status], ...(file.passages ? (["searchable"] as const) : [])];
      for (let path = file.path, node; (node = this.nodes.get(path)); path = dirname(path)) {
        for (const kind of kinds) node.counts[kind]++;
        if (path === dirname(path)) break;
      }
    }
  }

  rows(view: TreeView, offset: number, limit: number): { total: number; offset: number; rows: TreeRow[] } {
    const all = view.query.trim() || view.only ? this.matching(view) : this.unfolded(new Set(view.open));
    const rows = all.slice(offset, offset + limit).map(({ node, depth, parent }) => {
      const { path, name, counts, file, children } = node;
      return { path, name, depth, parent, ...counts, ...(!children.length && file && { file }) };
    });
    return { total: all.length, offset, rows };
  }

  private unfolded(open: Set<string>) {
    const rows: { node: Node; depth: number; parent: number | null }[] = [];
    const visit = (folder: Node, depth: number, parent: number | null) => {
      if (!folder.isSorted)
        folder.children.sort((a, b) => Number(!!a.file) - Number(!!b.file) || byName(a.name, b.name));
      folder.isSorted = true;
      for (const node of folder.children) {
        rows.push({ node, depth, parent });
        if (open.has(node.path)) visit(node, depth + 1, rows.length - 1);
      }
    };
    visit(this.root, 0, null);
    return rows;
  }

  /** A folder is listed only where it can be searched in. */
  private matching({ query, only }: TreeView) {
    const words = fold(query).split(/\s+/).filter(Boolean);
    const matches = (node: Node) => {
      const { name, file, counts } = node;
      if (only && !(counts[only] && (file || only === "searchable"))) return false;
      return words.every((word) => (node.folded ??= fold(`${name}\n${file?.title ?? ""}`)).includes(word));
    };
    return [...this.nodes.values()].filter(matches).map((node) => ({ node, depth: 0, parent: null }));
  }

  private nodeAt(path: string): Node {
    const isTop = path === dirname(path);
    return this.nodes.get(path) ?? this.attach(path, isTop ? this.root : this.nodeAt(dirname(path)));
  }

  private attach(path: string, folder: Node): Node {
    const node = newNode(path);
    folder.children.push(node);
    this.nodes.set(path, node);
    return node;
  }
}

const latest = new WeakMap<Store, { version: string; tree: FileTree }>();

/** Built again only after this or another process has written to the library. */
export function fileTree(store: Store): FileTree {
  const version = `${store.db.number("SELECT total_changes()")}:${store.db.number("PRAGMA data_version")}`;
  if (latest.get(store)?.version !== version) latest.set(store, { version, tree: new FileTree(store) });
  return latest.get(store)!.tree;
}
