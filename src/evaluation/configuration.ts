import * as z from "zod";
import { LecternError } from "../base/errors.js";
import { validate } from "../base/validate.js";
import { SEARCH_STAGES, type SearchStage } from "../search/ranking/plan.js";
import { type Settings, settingsSchema } from "../settings/settings.js";

/** One way to index and search, as changes to the library's own. */
export interface Configuration {
  name: string;
  settings: Partial<Settings>;
  without: SearchStage[];
}

const COMPARABLE = ["embedder", "reranker", "chunkTokens", "chunkOverlap"] as const;

export const AS_IT_IS: Configuration = { name: "current", settings: {}, without: [] };

/** Reads `embedder=e5-small-v2,chunkTokens=100,without=reranking`. */
export function parseConfiguration(name: string): Configuration {
  const configuration: Configuration = { name, settings: {}, without: [] };
  for (const change of name.split(",")) {
    const [key = "", value = ""] = change.trim().split(/=(.*)/);
    const setting = COMPARABLE.find((known) => known === key);
    if (key === "without")
      configuration.without.push(validate(z.enum(SEARCH_STAGES), value, `Wrong stage in "${name}"`));
    else if (setting) {
      const typed = setting.startsWith("chunk") ? Number(value || NaN) : value;
      Object.assign(configuration.settings, {
        [setting]: validate(settingsSchema.shape[setting], typed, `Wrong ${setting} in "${name}"`),
      });
    } else
      throw new LecternError(
        "invalid",
        `"${change}" cannot be compared. Write KEY=VALUE, with one of: ${COMPARABLE.join(", ")}, without.`,
      );
  }
  return configuration;
}
