import { basename, dirname, relative } from "node:path";
import { isWithin } from "../base/paths.js";
import { fold } from "../base/text/words.js";
import { namesInQuestion } from "../search/query/names.js";
import { parseQuery } from "../search/query/parse.js";
import type { Passage, SearchResult } from "../search/result.js";
import { filesInScope, isWholeLibrary, type Scope } from "../search/scope.js";
import type { Searcher, SearchRequest } from "../search/searcher.js";
import type { SearchableFile } from "../store/files.js";
import { textOf } from "../store/passage.js";
import type { Store } from "../store/store.js";
import type { SearchStep } from "../traces/trace.js";
import { Evidence, type Numbered } from "./evidence.js";
import type { Run } from "./loop/model-call.js";
import { isOnTopic } from "./question/on-topic.js";

/** `name` is its path below the folder that all the files in scope share. */
export type NamedFile = SearchableFile & { name: string };

interface SearchOptions extends Pick<SearchRequest, "topK" | "share" | "focus"> {
  /** One of `files()`. */
  within?: NamedFile;
}

/** One question's view of the library: nothing outside its scope, and whatever is read becomes evidence. */
export class Reading {
  readonly evidence: Evidence;
  readonly searches: SearchResult[] = [];
  /** Whether anything seen so far bears on the question. */
  onTopic = false;
  readonly isOneFile: boolean;
  /** In passages. */
  private readonly size: number;

  constructor(
    private readonly library: { store: Store; searcher: Pick<Searcher, "search"> },
    private readonly run: Run,
    private readonly scope: Scope,
  ) {
    const files = isWholeLibrary(scope) ? undefined : filesInScope(library.store, scope);
    this.isOneFile = files?.length === 1;
    this.size =
      files?.reduce((sum, file) => sum + file.passageCount, 0) ?? library.store.contents.countPassages();
    this.evidence = new Evidence((id) => library.store.contents.passages([id])[0]?.head ?? "");
  }

  async search(query: string, by: SearchStep["by"], { within, ...options }: SearchOptions = {}) {
    const { recorder, emit, signal } = this.run;
    const at = recorder.elapsed;
    emit({ type: "working", on: "search", detail: query });
    const scope = within ? { in: within.path } : this.scope;
    const result = await this.library.searcher.search({ query, scope, ...options });
    const numbered = this.evidence.add(result.passages);
    this.searches.push(result);
    this.onTopic ||= isOnTopic(result, within?.passageCount ?? this.size);
    const numbers = numbered.map(({ n }) => n);
    recorder.add({ kind: "search", query, by, share: options.share, result, numbers }, at);
    signal.throwIfAborted();
    return numbered;
  }

  /** A search that leaves no evidence and no step. */
  trial(query: string, focus?: string): Promise<SearchResult> {
    return this.library.searcher.search({ query, scope: this.scope, focus, signal: this.run.signal });
  }

  withoutRepeats(passages: Numbered[]): Numbered[] {
    const { contents } = this.library.store;
    return this.evidence.withoutRepeats(passages, (ids) =>
      contents
        .passages(ids)
        .map(({ body }) => body)
        .join("\n"),
    );
  }

  namesIn(question: string): string[] {
    return namesInQuestion(this.library.store, parseQuery(question));
  }

  /** In order of path. */
  files(): NamedFile[] {
    const byPath = new Map(filesInScope(this.library.store, this.scope).map((file) => [file.path, file]));
    const files = [...byPath.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
    let root = dirname(files[0]?.path ?? "");
    while (root !== dirname(root) && !isWithin(files.at(-1)?.path ?? root, root)) root = dirname(root);
    return files.map((file) => ({ ...file, name: relative(root, file.path) }));
  }

  /** The files that go by this path, file name or title. */
  filesCalled(name: string) {
    const wanted = fold(name.replace(/^["'“《]|["'”》]$/g, ""));
    const files = this.files();
    const exact = files.filter((file) => file.path === name || file.name === name);
    const namesOf = ({ path, title }: SearchableFile) => [
      basename(path),
      basename(path).replace(/\.\w+$/, ""),
      title,
    ];
    return exact.length
      ? exact
      : files.filter((file) => namesOf(file).some((own) => own && fold(own) === wanted));
  }

  /** For a tool: the one file of that name, or an error that tells the model how to mend its call. */
  fileCalled(name: string): NamedFile {
    const [file, ...others] = this.filesCalled(name);
    if (!file) throw new Error(`There is no document called ${name}. Use list_documents.`);
    if (others.length)
      throw new Error(`Give one of: ${[file, ...others].map(({ name }) => name).join(", ")}`);
    return file;
  }

  passagesOf({ path, title, contentId }: SearchableFile): Passage[] {
    return this.library.store.contents.passagesOf(contentId).map((stored) => ({
      ...stored.place,
      id: stored.id,
      path,
      title: title ?? undefined,
      page: stored.place.page ?? null,
      text: textOf(stored),
      score: 1,
    }));
  }
}
