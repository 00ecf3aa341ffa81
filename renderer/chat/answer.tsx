import { t } from "i18next";
import { createContext, memo, use } from "react";
import Markdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import remarkMath from "remark-math";
import type { CitedText } from "#core/agent/answer.js";
import { confirm } from "../common/dialogs.js";
import { CitationMark, Doubted, named } from "./citations.js";
import { markSentences } from "./mark-sentences.js";
import { dollarsAreMaths, withDollars } from "./typesetting/dollars.js";
import { useTypesetting } from "./typesetting/plugins.js";
import "./answer.css";

const Cited = createContext<CitedText>({ answer: "", sentences: [], citations: [] });

/** A document can make a model write a link that carries its text away, so the user sees the whole address first. */
async function follow(url: string): Promise<void> {
  if (await confirm({ title: t("chat.linkTitle"), message: url, action: t("chat.linkOpen") }))
    window.open(url, "_blank", "noreferrer");
}

// HTML in an answer is shown as text, and an image as its description.
const components: Components = {
  img: ({ alt }) => <span className="faint">[{alt || t("chat.image")}]</span>,
  a: ({ href = "", children }) =>
    /^https?:\/\//.test(href) ? (
      <button className="link" title={href} onClick={() => void follow(href)}>
        {children}
      </button>
    ) : (
      children
    ),
  table: ({ children }) => (
    <div className="table-frame" tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
  input: ({ checked }) => (checked ? "☑" : "☐"),
  cite: function Mark({ node }) {
    const { sentences, citations } = use(Cited);
    const citation = named(citations).find(({ n }) => n === node!.properties.dataN)!;
    return <CitationMark citation={citation} sentence={sentences[node!.properties.dataSentence as number]} />;
  },
  u: function Unmatched({ node, children }) {
    return (
      <Doubted doubt={use(Cited).sentences[node!.properties.dataSentence as number]?.doubt}>
        {children}
      </Doubted>
    );
  },
};

export const Answer = memo(function Answer({ cited }: { cited: CitedText }) {
  const markdown = withDollars(cited.answer);
  const typesetting = useTypesetting(markdown);
  if (!markdown) return null;
  return (
    <div className="answer" dir="auto">
      <Cited value={cited}>
        <Markdown
          remarkPlugins={[
            [remarkGfm, { singleTilde: false }],
            [remarkMath, { singleDollarTextMath: dollarsAreMaths(markdown) }],
          ]}
          rehypePlugins={[[markSentences, cited], ...typesetting]}
          components={components}
        >
          {markdown}
        </Markdown>
      </Cited>
    </div>
  );
});
