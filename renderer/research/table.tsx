import { Button } from "@mantine/core";
import { t } from "i18next";
import { ScanSearch } from "lucide-react";
import { memo, useState } from "react";
import type { Research } from "#core/research/research.js";
import { openSource } from "../app/state.js";
import { IconButton } from "../common/icon-button.js";
import type { Work } from "./progress.js";
import { Content, type ResearchProps } from "./report.js";

const ROWS_AT_ONCE = 200;

export function TableView({ research, work, inspect }: ResearchProps & Pick<RowProps, "inspect">) {
  const { sections, title, citations } = research;
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  return (
    <div className="answer">
      <h2 className="report-title" dir="auto">
        {title}
      </h2>
      <table>
        <thead>
          <tr>
            <th scope="col">{t("research.document")}</th>
            <th scope="col">{t("research.answer")}</th>
          </tr>
        </thead>
        <tbody>
          {sections.slice(0, shown).map((section, position) => (
            <Row
              key={position}
              section={section}
              citations={citations}
              doing={work?.[position]}
              inspect={inspect}
            />
          ))}
        </tbody>
      </table>
      {sections.length > shown && (
        <Button size="xs" variant="subtle" onClick={() => setShown(shown + ROWS_AT_ONCE)}>
          {t("research.moreRows")}
        </Button>
      )}
    </div>
  );
}

interface RowProps {
  section: Research["sections"][number];
  citations: Research["citations"];
  doing?: Work;
  inspect: (traceId: string) => void;
}

const Row = memo(function Row({
  section: { heading, path, traceId, blocks },
  inspect,
  ...content
}: RowProps) {
  return (
    <tr>
      <td>
        <button className="link" onClick={() => openSource({ path: path! })}>
          {heading}
        </button>
      </td>
      <td>
        <div className="row">
          <div className="grow cell">
            <Content blocks={blocks} {...content} />
          </div>
          {traceId && (
            <IconButton icon={ScanSearch} label={t("chat.inspect")} onClick={() => inspect(traceId)} />
          )}
        </div>
      </td>
    </tr>
  );
});
