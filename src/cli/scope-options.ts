import type { Command } from "commander";
import type { Scope } from "../search/scope.js";
import { collect } from "./input.js";

export interface ScopeOptions {
  in?: string[];
  type?: string[];
  after?: string;
  before?: string;
}

export const withScopeOptions = (command: Command): Command =>
  command
    .option("--in <path>", "only this folder or file (repeatable)", collect)
    .option("--type <extension>", "only files of this type, such as pdf (repeatable)", collect)
    .option("--after <date>", "only documents of this date, such as 2027-01-31, or later")
    .option("--before <date>", "only documents of this date or earlier");

export const scopeOf = ({ in: paths, type, after, before }: ScopeOptions): Scope => ({
  in: paths,
  types: type,
  after,
  before,
});

export const isScoped = (options: ScopeOptions): boolean => Object.values(scopeOf(options)).some(Boolean);
