import type { ReactNode } from "react";
import type { Passage } from "#core/search/result.js";
import { openSource } from "../app/state.js";
import { closeDialog } from "./dialogs.js";
import { FileIcon } from "./file-icon.js";
import { placeOf } from "./format.js";
import { Marked } from "./marked.js";
import { matchesIn } from "./matches.js";
import { nameOf, namer } from "./paths.js";

interface Props {
  passage: Passage;
  /** Of its file, where others are shown beside it. */
  name?: string;
  /** The number by which it is cited. */
  n?: number | null;
  /** Highlighted. */
  words?: string[];
  children?: ReactNode;
}

export function PassageCard({ passage, name = nameOf(passage.path), n, words = [], children }: Props) {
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
        <h3 className="clip">{name}</h3>
        <span className="faint clip grow">{placeOf(passage)}</span>
      </button>
      <p className="verbatim passage-text" dir="auto">
        <Marked text={text} spans={matchesIn(text, words)} />
      </p>
      {children}
    </article>
  );
}

interface ListProps {
  passages: Passage[];
  words?: string[];
  footer?: (passage: Passage) => ReactNode;
}

export function PassageCards({ passages, words, footer }: ListProps) {
  const name = namer(passages);
  return passages.map((passage) => (
    <PassageCard
      key={`${passage.id} ${passage.path}`}
      passage={passage}
      name={name(passage.path)}
      words={words}
    >
      {footer?.(passage)}
    </PassageCard>
  ));
}
