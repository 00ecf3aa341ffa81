import { Alert, Button, Loader, Progress as Bar } from "@mantine/core";
import { t } from "i18next";
import { CircleAlert } from "lucide-react";
import type { Research } from "#core/research/research.js";
import { count, dotted, duration } from "../common/format.js";
import { act, useCall } from "../core/client.js";
import { run } from "./progress.js";

export function Status({ research }: { research: Research }) {
  const { id: researchId, kind, state, sections, failure, model, ms, promptTokens, outputTokens } = research;
  const current = useCall("chatModels", {}).data?.current;
  const done = sections.filter(({ blocks }) => blocks).length;
  const share = t(`research.share.${kind}`, { done: count(done), total: count(sections.length) });
  const tokens =
    promptTokens > 0 && t("step.tokens", { read: count(promptTokens), written: count(outputTokens) });
  return (
    <div className="research-status">
      <div className="column stack">
        <div className="row">
          {state === "running" && <Loader size={14} />}
          <span className="clip" role="status">
            <b>{t(`research.state.${state}`)}</b> · {share}
          </span>
          <span className="faint clip grow">
            {dotted(model === "none" || !model ? t("models.none") : model, duration(ms), tokens)}
          </span>
          {state === "running" && (
            <Button
              size="xs"
              flex="none"
              variant="default"
              onClick={() => void act("stopResearch", { researchId })}
            >
              {t("chat.stop")}
            </Button>
          )}
          {state !== "running" && state !== "done" && (
            <Button size="xs" flex="none" onClick={() => void run(researchId, current ?? undefined)}>
              {t("indexing.resume")}
            </Button>
          )}
        </div>
        {state !== "done" && <Bar size="xs" value={(100 * done) / sections.length} aria-label={share} />}
        {failure && (
          <Alert color="red" p="xs" icon={<CircleAlert size={16} />}>
            {failure.message}
          </Alert>
        )}
      </div>
    </div>
  );
}
