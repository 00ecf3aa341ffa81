/**
 * Runs in QuickJS before the model's code. It is given the two functions that lead out, and gives back the one that
 * writes a value as lines. A column that a row lacks is an error: `undefined` would pass into a sum unnoticed.
 */
export const PRELUDE = `(ask, write) => {
  const plain = (value) =>
    value instanceof Map ? Object.fromEntries(value)
    : value instanceof Set ? [...value]
    : value instanceof Date ? value.toJSON()
    : value;
  const isNested = (value) => typeof value === "object" && value !== null;
  const partsOf = (value) =>
    Array.isArray(value) ? value.map(inner) : Object.entries(value).map(([key, item]) => key + ": " + inner(item));
  const inner = (value) => inline(value, true);
  const inline = (given, bracketed) => {
    const value = plain(given);
    if (typeof value === "number" && !Number.isInteger(value)) return String(Number(value.toPrecision(14)));
    if (!isNested(value)) return String(value);
    return bracketed ? "(" + partsOf(value).join(", ") + ")" : partsOf(value).join(", ");
  };
  const lines = (given) => {
    const value = plain(given);
    if (!isNested(value)) return inline(value);
    return (Array.isArray(value) ? value.map((item) => inline(item)) : partsOf(value)).join("\\n") || "(empty)";
  };

  const log = (...values) => write(values.map(lines).join(" "));
  globalThis.console = { log, info: log, warn: log, error: log, table: log };
  globalThis.print = log;
  globalThis.search = (query) => JSON.parse(ask(JSON.stringify({ search: String(query) })));
  globalThis.table = (file, sheet) => {
    const { columns, rows } = JSON.parse(ask(JSON.stringify({ file: String(file ?? ""), sheet: String(sheet ?? "") })));
    const loose = (name) => name.toLowerCase().replace(/[\\s_-]/g, "");
    const byLooseName = new Map(columns.map((name) => [loose(name), name]));
    const missing = new Proxy({}, {
      get(base, key, row) {
        if (typeof key === "symbol" || key in base || key === "toJSON" || key === "then") return base[key];
        const name = byLooseName.get(loose(key));
        if (name !== undefined && Object.hasOwn(row, name)) return row[name];
        throw new Error("There is no column " + JSON.stringify(key) + ". The columns are " + JSON.stringify(columns) + ".");
      },
    });
    return rows.map((values) => {
      const row = {};
      for (let at = 0; at < columns.length; at++) row[columns[at]] = values[at];
      return Object.setPrototypeOf(row, missing);
    });
  };
  return (value) => value === undefined || log(value);
}`;
