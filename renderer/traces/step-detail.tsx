import { t } from "i18next";
import { Copy } from "lucide-react";
import type { ModelStep, Step } from "#core/traces/trace.js";
import { copyText } from "../common/files.js";
import { count, duration } from "../common/format.js";
import { IconButton } from "../common/icon-button.js";
import { Notices } from "../common/states.js";
import { Candidates } from "./candidates.js";

const json = (value: unknown) => JSON.stringify(value, null, 2);

export const rawOutputOf = ({ output: { thinking, text, calls } }: ModelStep): string =>
  [thinking, text, calls.length && json(calls)].filter(Boolean).join("\n");

function Block({ title, text }: { title: string; text: string }) {
  return (
    <div>
      <div className="row">
        <h3 className="faint grow">{title}</h3>
        <IconButton icon={Copy} label={t("common.copy")} onClick={() => copyText(text)} />
      </div>
      <pre className="code">{text}</pre>
    </div>
  );
}

export function StepDetail({ step }: { step: Step }) {
  switch (step.kind) {
    case "search": {
      const { timings, vectorIndex, candidates } = step.result;
      const parts = Object.entries(timings).map(
        ([name, ms]) => `${t(`timing.${name as keyof typeof timings}`)} ${duration(ms)}`,
      );
      return (
        <>
          <p className="verbatim">
            {t(`step.searchBy.${step.by}`)}: {step.query}
          </p>
          <p className="faint">{[...parts, vectorIndex].filter(Boolean).join(" · ")}</p>
          <Candidates candidates={candidates} />
        </>
      );
    }
    case "model": {
      const { messages, ...options } = step.request;
      return (
        <>
          {step.firstChunkMs !== undefined && (
            <p className="faint">{t("step.firstOutput", { time: duration(step.firstChunkMs) })}</p>
          )}
          <Notices notices={step.error ? [step.error] : []} />
          {messages.map(({ role, content, calls }, i) => (
            <Block
              key={i}
              title={`${t("step.prompt")} · ${role}`}
              text={calls?.length ? `${content}\n${json(calls)}` : content}
            />
          ))}
          <Block title={t("step.rawOutput")} text={rawOutputOf(step)} />
          <Block title={t("step.options")} text={json(options)} />
        </>
      );
    }
    case "tool":
      return (
        <>
          <Block title={t("step.arguments")} text={json(step.arguments)} />
          <Block title={t(`step.observation.${step.outcome}`)} text={step.observation} />
        </>
      );
    case "rewrite":
      return <Block title={t("step.queries")} text={step.queries.join("\n")} />;
    case "memory":
      return (["recalled", "kept"] as const).map(
        (list) =>
          step[list].length > 0 && (
            <Block key={list} title={t(`step.${list}`)} text={step[list].join("\n")} />
          ),
      );
    case "budget":
      return (
        <>
          <p className="faint">{t("step.noRoom", { tokens: count(step.contextTokens) })}</p>
          {step.leftOut.map(({ what, label, tokens }, i) => (
            <p key={i} className="verbatim">
              {label}{" "}
              <span className="faint">{t(`step.leftOutKind.${what}`, { tokens: count(tokens) })}</span>
            </p>
          ))}
        </>
      );
    case "decision":
      return <p className="verbatim">{step.reason}</p>;
  }
}
