import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import Markdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { markSentences } from "../../renderer/chat/mark-sentences.js";
import { dollarsAreMaths, withDollars } from "../../renderer/chat/typesetting/dollars.js";
import { en } from "../../renderer/i18n/en.js";
import { zh } from "../../renderer/i18n/zh.js";

function render(answer, supportOf) {
  const sentences = Object.entries(supportOf).map(([text, supported]) => {
    const start = answer.indexOf(text);
    return { text, supported, start, end: start + text.length };
  });
  const rehypePlugins = [[markSentences, { answer, sentences, citations: [{ n: 1 }] }]];
  return renderToStaticMarkup(createElement(Markdown, { remarkPlugins: [remarkGfm], rehypePlugins }, answer));
}

test("marks become citations of their sentence, and doubted sentences are wrapped through any markup", () => {
  expect(
    render("It is so. [1] It is **not** so. See `a[1]` and [7].", {
      "It is so.": true,
      "It is **not** so.": false,
    }),
  ).toBe(
    '<p>It is so.<cite data-n="1" data-sentence="0"></cite> <u data-sentence="1">It is </u>' +
      '<strong><u data-sentence="1">not</u></strong><u data-sentence="1"> so.</u> See <code>a[1]</code> and [7].</p>',
  );
  expect(render("- 对。[1]\n- 错。[1]", { "对。": true, "错。": false })).toContain(
    '<li><u data-sentence="1">错。</u><cite data-n="1" data-sentence="1"></cite></li>',
  );
});

test("money is not maths, and TeX's brackets are", () => {
  expect(["from $5 to $10", "$5-$10", "US$ 5"].filter(dollarsAreMaths)).toEqual([]);
  expect(["$x$ and $a + b$", "$$\nx\n$$"].every(dollarsAreMaths)).toBe(true);
  expect(withDollars(String.raw`\(x\) \[ y \] \[1\] ` + "`\\(code\\)`")).toBe(
    "$$x$$ $$ y $$ \\[1\\] `\\(code\\)`",
  );
});

test("each Chinese text has the placeholders of its English one", () => {
  const placeholders = (text) => (text.match(/{{.*?}}/g) ?? []).sort();
  const compare = (translated, original, key) =>
    typeof translated === "string"
      ? expect(placeholders(translated), key).toEqual(placeholders(original))
      : Object.keys(translated).forEach((key) => compare(translated[key], original[key], key));
  compare(zh, en);
});
