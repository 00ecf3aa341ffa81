import { Button } from "@mantine/core";
import { t } from "i18next";
import { ShieldQuestion } from "lucide-react";
import type { Approval, Verdict } from "#core/agent/loop/approval.js";
import { answerApproval } from "./runs.js";

/**
 * No button takes the focus, so a key that was meant for the message box cannot allow anything. Nor can the second
 * half of a double click, by which time the next call may stand in this one's place.
 */
export function ApprovalCard({ runId, approval }: { runId: string; approval: Approval }) {
  const { id, tool, server, shown, offersAlways } = approval;
  const choice = (verdict: Verdict, variant: "default" | "filled" = "default") => (
    <Button
      size="xs"
      variant={variant}
      onClick={({ detail: clicks }) => clicks < 2 && answerApproval(runId, id, verdict)}
    >
      {t(`approval.${verdict}`)}
    </Button>
  );
  return (
    <section className="card stack approval" aria-labelledby={id}>
      <h2 className="row" id={id}>
        <ShieldQuestion size={17} />
        <span className="verbatim grow">{t("approval.title", { tool })}</span>
      </h2>
      <p className="faint verbatim">{server ? t("approval.server", server) : t("approval.terminal")}</p>
      <pre className="code">{shown}</pre>
      <div className="row wrap">
        {choice("once", "filled")}
        {offersAlways && choice("always")}
        {choice("no")}
      </div>
    </section>
  );
}
