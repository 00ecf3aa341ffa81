// The published types lack the options.
declare module "word-extractor" {
  type Part = (options: { filterUnicode: boolean; includeHeadersAndFooters?: boolean }) => string;

  export default class WordExtractor {
    extract(
      source: Buffer,
    ): Promise<Record<`get${"Body" | "Textboxes" | "Footnotes" | "Endnotes" | "Annotations"}`, Part>>;
  }
}
