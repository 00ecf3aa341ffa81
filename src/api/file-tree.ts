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
  folder?: Node;
  /** Folders first, in order of name, once `isSorted`. */
  children: Set<Node>;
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
  children: new Set(),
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
  for (const { status, files } of store.files.countByStatus())
    for (const kind of COUNTED_AS[status]) counts[kind] += files;
  return { ...counts, roots: rootsOf(store) };
}

const kindsOf = (file?: FileEntry): (keyof Counts)[] =>
  file ? [...COUNTED_AS[file.status], ...(file.passages ? (["searchable"] as const) : [])] : [];

/** The library's files under their folders. */
class FileTree {
  private readonly root = newNode("");
  private readonly nodes = new Map<string, Node>();

  constructor(
    private readonly roots: Set<string>,
    files: FileEntry[],
  ) {
    for (const path of roots) this.attach(path, this.root);
    for (const file of files) this.set(file.path, file);
  }

  /** Without `file`, the path is no longer in the library. */
  set(path: string, file?: FileEntry): void {
    const node = file ? this.nodeAt(path) : this.nodes.get(path);
    if (!node) return;
    const [before, after] = [kindsOf(node.file), kindsOf(file)];
    if (!node.file !== !file) node.folder!.isSorted = false;
    Object.assign(node, { file, folded: undefined });
    for (let above = node; above.folder; above = above.folder) {
      for (const kind of before) above.counts[kind]--;
      for (const kind of after) above.counts[kind]++;
      if (above.file || above.children.size || this.roots.has(above.path)) continue;
      above.folder.children.delete(above);
      this.nodes.delete(above.path);
    }
  }

  rows(view: TreeView, offset: number, limit: number): { total: number; offset: number; rows: TreeRow[] } {
    const all = view.query.trim() || view.only ? this.matching(view) : this.unfolded(new Set(view.open));
    const rows = all.slice(offset, offset + limit).map(({ node, depth, parent }) => {
      const { path, name, counts, file, children } = node;
      return { path, name, depth, parent, ...counts, ...(!children.size && file && { file }) };
    });
    return { total: all.length, offset, rows };
  }

  private unfolded(open: Set<string>) {
    const rows: { node: Node; depth: number; parent: number | null }[] = [];
    const visit = (folder: Node, depth: number, parent: number | null) => {
      if (!folder.isSorted)
        folder.children = new Set(
          [...folder.children].sort((a, b) => Number(!!a.file) - Number(!!b.file) || byName(a.name, b.name)),
        );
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
    return [...this.nodes.values()]
      .filter(matches)
      .sort((a, b) => (a.path < b.path ? -1 : 1))
      .map((node) => ({ node, depth: 0, parent: null }));
  }

  private nodeAt(path: string): Node {
    const isTop = path === dirname(path);
    return this.nodes.get(path) ?? this.attach(path, isTop ? this.root : this.nodeAt(dirname(path)));
  }

  private attach(path: string, folder: Node): Node {
    const node = { ...newNode(path), folder };
    folder.children.add(node);
    folder.isSorted = false;
    this.nodes.set(path, node);
    return node;
  }
}

/** With more changes than this waiting, nobody is looking at the tree, and it is let go. */
const MOST_CHANGES = 20_000;

interface Kept {
  tree: FileTree;
  /** What a change to single files leaves the same. */
  basis: string;
  revision: number;
  outsideVersion: number;
  /** The paths that this process has changed since. */
  changed: Set<string>;
}

const latest = new WeakMap<Store, Kept | undefined>();

/** Follows this process's changes file by file, and is built again after another's. */
export function fileTree(store: Store): FileTree {
  const { db, files, contents } = store;
  if (!latest.has(store))
    files.listeners.add((path) => {
      if ((latest.get(store)?.changed.add(path).size ?? 0) > MOST_CHANGES) latest.set(store, undefined);
    });
  const roots = rootsOf(store);
  const basis = JSON.stringify([roots, contents.countRewrites()]);
  const now = { basis, revision: files.revision, outsideVersion: db.outsideVersion };
  const kept = latest.get(store);
  const isUsable =
    kept?.basis === basis && (kept.revision === now.revision || kept.outsideVersion === now.outsideVersion);
  const tree = isUsable ? kept.tree : new FileTree(new Set(roots), files.list());
  for (const path of isUsable ? kept.changed : []) tree.set(path, files.entry(path));
  latest.set(store, { ...now, tree, changed: new Set() });
  return tree;
}
