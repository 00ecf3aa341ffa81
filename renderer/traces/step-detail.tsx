import { t } from "i18next";
import { Copy } from "lucide-react";
import type { ModelStep, Step, ToolStep } from "#core/traces/trace.js";
import { Answer } from "../chat/answer.js";
import { PictureView } from "../chat/pictures.js";
import { copyText } from "../common/files.js";
import { count, dotted, duration } from "../common/format.js";
import { IconButton } from "../common/icon-button.js";
import { Notices } from "../common/states.js";
import { Candidates } from "./candidates.js";

const json = (value: unknown) => JSON.stringify(value, null, 2);

export const rawOutputOf = ({ output: { thinking, text, calls } }: ModelStep): string =>
  [thinking, text, calls.length && json(calls)].filter(Boolean).join("\n");

/** Its fence is longer than any run of backticks in the code, which therefore stays code. */
function Code({ text }: { text: string }) {
  const fence = "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return <Answer cited={{ answer: `${fence}js\n${text}\n${fence}`, sentences: [], citations: [] }} />;
}

function Block({ title, text, isCode }: { title: string; text: string; isCode?: boolean }) {
  return (
    <div>
      <div className="row">
        <h3 className="faint grow">{title}</h3>
        <IconButton icon={Copy} label={t("common.copy")} onClick={() => copyText(text)} />
      </div>
      {isCode ? <Code text={text} /> : <pre className="code">{text}</pre>}
    </div>
  );
}

function ToolDetail({
  step: { name, arguments: given, permission, outcome, observation, picture },
}: {
  step: ToolStep;
}) {
  const code = name === "run_code" && (given as { code?: unknown } | undefined)?.code;
  return (
    <>
      {typeof code === "string" ? (
        <Block title={t("step.code")} text={code} isCode />
      ) : (
        <Block title={t("step.arguments")} text={json(given)} />
      )}
      {permission && <p className="faint">{t(`step.permission.${permission}`)}</p>}
      <Block title={t(`step.observation.${outcome}`)} text={observation} />
      {picture && <PictureView picture={picture} />}
    </>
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
          <p className="faint">{dotted(...parts, vectorIndex)}</p>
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
          {messages.map(({ role, content, calls, pictures = [] }, i) => (
            <Block
              key={i}
              title={[t("step.prompt"), role, ...pictures.map(({ name }) => name)].join(" · ")}
              text={calls?.length ? `${content}\n${json(calls)}` : content}
            />
          ))}
          <Block title={t("step.rawOutput")} text={rawOutputOf(step)} />
          <Block title={t("step.options")} text={json(options)} />
        </>
      );
    }
    case "tool":
      return <ToolDetail step={step} />;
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
