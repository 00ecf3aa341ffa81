import { readFileSync } from "node:fs";
import { LecternError } from "../base/errors.js";
import { packagePath } from "../base/package.js";

export interface EmbedderTraits {
  /** False for a model that knows only English. */
  multilingual: boolean;
  queryPrefix: string;
  passagePrefix: string;
}

interface Entry {
  name: string;
  repository: string;
  licence: string;
  multilingual: boolean;
  /** In tokens. */
  context: number;
  /** Pinned by checksum, since a repository's main branch can move. */
  files: Record<string, { bytes: number; sha256: string }>;
}

export type BuiltInModel =
  (Entry & EmbedderTraits & { kind: "embedder"; pooling: "mean" | "cls" }) | (Entry & { kind: "reranker" });

const load = (name: string): unknown => JSON.parse(readFileSync(packagePath(`models/${name}.json`), "utf8"));

export const builtInModels = Object.entries(load("built-in") as Record<string, BuiltInModel>).map(
  ([name, model]): BuiltInModel => ({ ...model, name }),
);

export function builtInModel<Kind extends BuiltInModel["kind"]>(
  kind: Kind,
  name: string,
): BuiltInModel & { kind: Kind } {
  const ofKind = builtInModels.filter((model): model is BuiltInModel & { kind: Kind } => model.kind === kind);
  const model = ofKind.find((model) => model.name === name);
  if (model) return model;
  const choices = [
    ...ofKind.map((model) => model.name),
    ...(kind === "embedder" ? ["ollama:NAME"] : []),
    "none",
  ];
  throw new LecternError(
    "invalid",
    `There is no ${kind} called "${name}". Choose from: ${choices.join(", ")}.`,
  );
}

export const downloadBytes = (model: BuiltInModel): number =>
  Object.values(model.files).reduce((sum, file) => sum + file.bytes, 0);

/** A server adds no task prefixes and does not say which a model wants, so they go by the model's name. */
export function servedEmbedderTraits(name: string): EmbedderTraits {
  const families = load("served-embedders") as (EmbedderTraits & { family: string })[];
  const known = families.find(({ family }) => name.toLowerCase().includes(family));
  return known ?? { multilingual: false, queryPrefix: "", passagePrefix: "" };
}
