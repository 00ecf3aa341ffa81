import type { ReactNode } from "react";
import type { Passage } from "#core/search/result.js";
import { openSource } from "../app/state.js";
import { closeDialog } from "./dialogs.js";
import { FileIcon } from "./file-icon.js";
import { nameOf, placeOf } from "./format.js";
import { Marked } from "./marked.js";
import { matchesIn } from "./matches.js";

interface Props {
  passage: Passage;
  /** The number by which it is cited. */
  n?: number | null;
  /** Highlighted. */
  words?: string[];
  children?: ReactNode;
}

export function PassageCard({ passage, n, words = [], children }: Props) {
  const text = passage.text.replace(/\n\n+/g, "\n");
  return (
    <article className="card passage">
      <button
        className="row passage-title"
        title={passage.path}
        onClick={() => {
          closeDialog();
          openSource({ ...passage, quote: passage.text });
        }}
      >
        {n ? <span className="number">{n}</span> : <FileIcon path={passage.path} />}
        <h3 className="clip">{nameOf(passage.path)}</h3>
        <span className="faint clip grow">{placeOf(passage)}</span>
      </button>
      <p className="verbatim passage-text" dir="auto">
        <Marked text={text} spans={matchesIn(text, words)} />
      </p>
      {children}
    </article>
  );
}
