import { readFile } from "node:fs/promises";
import * as z from "zod";
import { LecternError, messageOf } from "../../base/errors.js";
import { onDisk } from "../../base/paths.js";
import { withWorker } from "../../base/processes/errand.js";
import type { Host } from "../../base/processes/host.js";
import type * as Drawing from "../../documents/picture.js";
import type { Picture } from "../../inference/chat/chat-model.js";
import { plain } from "../evidence.js";
import { count } from "../library-tools.js";
import { type Tool, tool } from "../loop/tool.js";
import type { Reading } from "../reading.js";

const DRAW_SECONDS = 60;

/** A picture that comes with a question: any common format, in base64. */
export interface Attachment {
  name: string;
  data: string;
}

export const isPicture = ({ path }: { path: string }): boolean =>
  /\.(png|jpe?g|webp|gif|bmp|tiff?)$/i.test(path);
export const canBeSeen = (file: { path: string }): boolean => isPicture(file) || /\.pdf$/i.test(file.path);

export const cannotSee = (model: string | undefined): string =>
  `${model ? `${model} cannot see pictures` : "There is no model to see pictures"}. Choose a model with vision, such as qwen2.5vl or gemma3.`;

const draw = (host: Host, signal: AbortSignal, bytes: Uint8Array, page: number) =>
  withWorker<typeof Drawing, string>({ host, module: "documents/picture", signal }, (drawing, within) =>
    within(DRAW_SECONDS, drawing.jpegOf(bytes, page)),
  );

export async function pictureOf(
  host: Host,
  signal: AbortSignal,
  { name, data }: Attachment,
): Promise<Picture> {
  try {
    return { name, jpeg: await draw(host, signal, Buffer.from(data, "base64"), 1) };
  } catch (error) {
    signal.throwIfAborted();
    throw new LecternError("invalid", `${name} cannot be attached. ${messageOf(error)}`);
  }
}

export const lookAt = (host: Host, signal: AbortSignal, reading: Reading): Tool =>
  tool({
    name: "look_at",
    description: "See a picture file, or a page of a PDF, to read a chart or a photo.",
    reach: "library",
    input: z.object({ path: z.string().min(1), page: count() }),
    async run({ path, page = 1 }) {
      const file = reading.fileCalled(path);
      const jpeg = await draw(host, signal, await readFile(onDisk(file.path)), page);
      const name = isPicture(file) && page === 1 ? file.name : `${file.name} p.${page}`;
      reading.evidence.files.add(file.path);
      reading.onTopic = true;
      return { text: plain(`This is ${name}.`), picture: { name, jpeg } };
    },
  });
