import { createHash } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Progress } from "../base/activity.js";
import type { Host } from "../base/processes/host.js";
import { type BuiltInModel, downloadBytes } from "./catalogue.js";

const STALL_MS = 120_000;

interface Download {
  /** A hub's URL, or a folder that holds `owner/repository/file`. */
  source: string;
  folder: string;
  host: Host;
  progress: Progress;
  signal: AbortSignal;
}

/** Fetches a model's files into `folder`, and throws unless each has the catalogue's checksum. */
export async function downloadModel(model: BuiltInModel, download: Download): Promise<void> {
  let received = 0;
  for (const [file, { bytes, sha256 }] of Object.entries(model.files)) {
    const stalled = new AbortController();
    const watchdog = setTimeout(() => stalled.abort(new Error("the server stopped sending")), STALL_MS);
    const signal = AbortSignal.any([download.signal, stalled.signal]);
    const hash = createHash("sha256");
    const limit = received + bytes;
    try {
      await pipeline(
        await openFile(model.repository, file, { ...download, signal }),
        async function* (chunks: AsyncIterable<Uint8Array>) {
          for await (const chunk of chunks) {
            watchdog.refresh();
            hash.update(chunk);
            if ((received += chunk.length) > limit) return;
            download.progress(received, downloadBytes(model));
            yield chunk;
          }
        },
        createWriteStream(join(download.folder, basename(file)), { flush: true }),
        { signal },
      );
    } finally {
      clearTimeout(watchdog);
    }
    if (hash.digest("hex") !== sha256)
      throw new Error(`${file} from ${download.source} has the wrong checksum`);
  }
}

async function openFile(
  repository: string,
  file: string,
  { source, host, signal }: Download,
): Promise<AsyncIterable<Uint8Array>> {
  if (!/^https?:\/\//i.test(source)) return createReadStream(join(source, repository, file));
  const url = `${source.replace(/\/+$/, "")}/${repository}/resolve/main/${file}`;
  const response = await host.fetch(url, { signal });
  if (response.ok && response.body) return response.body;
  await response.body?.cancel();
  throw new Error(`${url} answered ${response.status}`);
}
