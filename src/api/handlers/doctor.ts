import { statfsSync } from "node:fs";
import * as z from "zod";
import { toFailure } from "../../base/errors.js";
import type { Core } from "../core.js";
import { handler } from "../handler.js";

/** With a `warning` Lectern works, but with less. With a `fault` it does not. `detail` gives the cure of either. */
interface Finding {
  verdict: "ok" | "warning" | "fault";
  detail: string;
}

const LEAST_FREE_BYTES = 2 ** 30;

const ok = (detail: string): Finding => ({ verdict: "ok", detail });
const warning = (detail: string): Finding => ({ verdict: "warning", detail });

/** Each really runs its part. One that throws is a warning, since Lectern does without any part but the library. */
const checks: Record<string, (core: Core) => Finding | Promise<Finding>> = {
  Library({ store, settings }) {
    try {
      const [damage] = store.db.column<string>("PRAGMA quick_check(1)");
      if (damage !== "ok") throw new Error(damage?.split("\n").at(-1));
    } catch (error) {
      const cure = "Restore it from a backup, or move it aside and add your folders again.";
      return {
        verdict: "fault",
        detail: `${store.folder} is damaged (${toFailure(error).message}). ${cure}`,
      };
    }
    try {
      void settings.current;
    } catch (error) {
      return { verdict: "fault", detail: toFailure(error).message };
    }
    const { bavail, bsize } = statfsSync(store.folder);
    return bavail * bsize < LEAST_FREE_BYTES
      ? warning(`The disk of ${store.folder} has less than 1 GB free. Free some space.`)
      : ok(store.folder);
  },

  Files({ store }) {
    const files = store.files.list().filter(({ status }) => status !== "ignored");
    if (!files.length) return warning('There are none. Add a folder with "lectern add FOLDER".');
    const unread = files.filter(({ status }) => status !== "indexed").length;
    return unread
      ? warning(`${unread} of ${files.length} are not up to date. "lectern sync" tries them, and says why.`)
      : ok(`${files.length} indexed`);
  },

  async Embedder({ store, settings, models }) {
    const embedder = models.embedder(settings.current.embedder);
    if (!embedder) return ok("none: search is by keyword alone");
    await embedder.embed(["Is the embedder working?"], "query");
    const space = store.vectors.servingSpace();
    const lacking =
      space?.embedder === embedder.name
        ? store.vectors.countUnembedded(space)
        : store.contents.countPassages();
    return lacking
      ? warning(`${lacking} passages have no vector from ${embedder.name}. "lectern sync" makes them.`)
      : ok(embedder.name);
  },

  async Reranker({ settings, models }) {
    await models.reranker(settings.current.reranker)?.score("Is the reranker working?", ["It is."]);
    return ok(settings.current.reranker);
  },

  async Chroma({ store, settings, vectorIndex }) {
    await vectorIndex.connect();
    const { vectorIndexReason } = vectorIndex.status;
    if (!vectorIndexReason) return ok(settings.current.chromaUrl || "the library's own server");
    const isNeeded = settings.current.vectorIndex === "chroma" && store.vectors.servingSpace();
    return isNeeded
      ? warning(`${vectorIndexReason} Search scans the vectors instead, which is slower in a large library.`)
      : ok(`Not in use. ${vectorIndexReason}`);
  },

  async "Chat model"({ chatModels }) {
    const { ollama, current, notices } = await chatModels.list();
    const detail = [`Ollama is ${ollama}.`, current && `${current} answers.`, ...notices]
      .filter(Boolean)
      .join(" ");
    return current && !notices.length ? ok(detail) : warning(detail);
  },
};

export const doctorHandlers = {
  /** Checks each part, and says how to mend it. It downloads nothing, and stops at a fault. */
  diagnose: handler(z.object({}), async (_, core) => {
    const findings: (Finding & { name: string })[] = [];
    for (const [name, check] of Object.entries(checks)) {
      try {
        findings.push({ name, ...(await check(core)) });
      } catch (error) {
        findings.push({ name, ...warning(toFailure(error).message) });
      }
      if (findings.at(-1)!.verdict === "fault") break;
    }
    return { checks: findings };
  }),
};
