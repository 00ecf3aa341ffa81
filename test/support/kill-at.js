// Preloaded into the command line: SIGKILL just after its Nth write to the library, in a transaction or not.
// The command line is bundled, so this module takes the place of the SQLite package, which is not.
import { register } from "node:module";
import * as sqlite from "@photostructure/sqlite";

const hooks = `export const resolve = (name, context, next) =>
  next(name === "@photostructure/sqlite" ? ${JSON.stringify(import.meta.url)} : name, context)`;
// Workers inherit the preload, and write nothing.
if (!process.send) register(`data:text/javascript,${encodeURIComponent(hooks)}`);

let left = Number(process.env.KILL_AT_WRITE);

function afterEach(object, name, react) {
  const method = object[name].bind(object);
  const value = (...args) => {
    const result = method(...args);
    react(result, ...args);
    return result;
  };
  return Object.defineProperty(object, name, { value });
}

const wrote = () => --left === 0 && process.kill(process.pid, "SIGKILL");

export function DatabaseSync(...args) {
  const connection = new sqlite.DatabaseSync(...args);
  afterEach(connection, "prepare", (statement) => afterEach(statement, "run", wrote));
  return afterEach(connection, "exec", (_, sql) => sql === "COMMIT" && wrote());
}
