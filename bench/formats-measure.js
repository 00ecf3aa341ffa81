// Prints what reading one file costs. It runs the built core without tsx, whose loader takes hundreds of megabytes.
import { readFileSync } from "node:fs";
import { readDocument } from "../dist/documents/read.js";

const [name, warmUp, path] = process.argv.slice(2);
// A tiny file goes first, so that loading libraries is not timed.
await readDocument(readFileSync(warmUp), { name, ocr: true });
const bytes = readFileSync(path);
const before = process.cpuUsage();
const { blocks } = await readDocument(bytes, { name, ocr: true });
const { user, system } = process.cpuUsage(before);
if (blocks.length === 0) throw new Error(`Nothing was read from ${name}.`);
const megabytes = Math.round(process.resourceUsage().maxRSS / 1024);
console.log(JSON.stringify({ milliseconds: Math.round((user + system) / 1000), megabytes }));
