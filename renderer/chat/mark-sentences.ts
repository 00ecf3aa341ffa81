import type { Element, ElementContent, Root, Text } from "hast";
import type { CitedText } from "#core/agent/answer.js";

const element = (
  tagName: string,
  properties: Element["properties"],
  children: ElementContent[] = [],
): Element => ({
  type: "element",
  tagName,
  properties,
  children,
});

/**
 * A rehype plugin. It turns each citation mark into `<cite data-n data-sentence>`, and wraps the words of each
 * sentence that is not matched to a source in `<u data-sentence>`. Markdown itself makes neither element.
 */
export function markSentences({ sentences, citations }: CitedText) {
  const numbers = new Set(citations.map(({ n }) => n));
  const sentenceFrom = (offset: number) => sentences.findLastIndex(({ start }) => start <= offset);

  function doubted(value: string, offset: number): ElementContent[] {
    const index = sentences.findIndex(
      ({ supported, start, end }) => !supported && start < offset + value.length && end > offset,
    );
    const text = (value: string): Text[] => (value ? [{ type: "text", value }] : []);
    if (index < 0 || !value.trim()) return text(value);
    const [from, to] = [Math.max(0, sentences[index]!.start - offset), sentences[index]!.end - offset];
    return [
      ...text(value.slice(0, from)),
      element("u", { dataSentence: index }, text(value.slice(from, to))),
      ...doubted(value.slice(to), offset + to),
    ];
  }

  function split(value: string, offset: number): ElementContent[] {
    const pieces: ElementContent[] = [];
    let done = 0;
    for (const { 0: mark, 1: n, index } of value.matchAll(/ ?\[(\d+)\]/g)) {
      if (!numbers.has(Number(n))) continue;
      pieces.push(...doubted(value.slice(done, index), offset + done));
      pieces.push(element("cite", { dataN: Number(n), dataSentence: sentenceFrom(offset + index - 1) }));
      done = index + mark.length;
    }
    return [...pieces, ...doubted(value.slice(done), offset + done)];
  }

  return (tree: Root): void => {
    // Text beside a bare link has no position of its own.
    let offset = 0;
    const visit = (parent: Root | Element) => {
      parent.children = (parent.children as ElementContent[]).flatMap((node): ElementContent[] => {
        offset = node.position?.start.offset ?? offset;
        if (node.type === "element" && node.tagName !== "code") visit(node);
        if (node.type !== "text") return [node];
        offset += node.value.length;
        return split(node.value, offset - node.value.length);
      });
    };
    visit(tree);
  };
}
