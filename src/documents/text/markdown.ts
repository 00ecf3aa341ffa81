import MarkdownIt from "markdown-it";
import { parseDocument } from "yaml";
import type { Block, Document } from "../document.js";
import { isoDay, realAuthor, realTitle } from "../structure/metadata.js";
import { htmlBlocks } from "../web/html-blocks.js";

const FRONT_MATTER = /^---[ \t]*\n([^]*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const INLINE_HTML =
  /^<(!|\/?(a|abbr|b|big|br|center|cite|code|del|details|div|em|font|h\d|i|img|ins|kbd|li|mark|ol|p|s|small|span|strong|sub|summary|sup|table|td|th|tr|u|ul)[\s/>])/i;

const markdown = new MarkdownIt({ html: true, maxNesting: 1000 });
// In a note, `List<String>` and `<your name>` are words and not tags.
markdown.renderer.rules["html_inline"] = (tokens, at) => {
  const { content } = tokens[at]!;
  return INLINE_HTML.test(content) ? content : markdown.utils.escapeHtml(content);
};

export function markdownBlocks(text: string): Block[] {
  // Unescaped, a one-word footnote ("[^1]: Ibid.") is taken for a link's definition and vanishes.
  return htmlBlocks(markdown.render(text.replace(/^\[\^([^\]\n]+)\]:/gm, "\n\\[^$1]:")));
}

function parseFields(yaml: string): Record<string, unknown> | undefined {
  const parsed = parseDocument(yaml, { schema: "failsafe", uniqueKeys: false });
  const fields: unknown = parsed.errors.length ? undefined : parsed.toJS();
  return fields && typeof fields === "object" && !Array.isArray(fields) ? { ...fields } : undefined;
}

const wordsOf = (value: unknown): string =>
  typeof value === "string"
    ? value.trim()
    : Object.values(value ?? {})
        .map(wordsOf)
        .join(", ");

export function readMarkdown(text: string): Document {
  const [frontMatter = "", yaml = ""] = FRONT_MATTER.exec(text) ?? [];
  const fields = parseFields(yaml);
  if (!fields) return { blocks: markdownBlocks(text) };
  const lines = Object.entries(fields).flatMap(([name, value]) =>
    wordsOf(value) ? `${name}: ${wordsOf(value)}` : [],
  );
  return {
    title: realTitle(fields["title"]),
    author: realAuthor(wordsOf(fields["author"] ?? fields["authors"])),
    date: isoDay(fields["date"] ?? fields["created"]),
    blocks: [
      { kind: "paragraph", text: lines.join("\n") },
      ...markdownBlocks(text.slice(frontMatter.length)),
    ],
  };
}
