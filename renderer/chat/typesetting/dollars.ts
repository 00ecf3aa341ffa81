const DISPLAYED = /\$\$[^]*?\$\$/g;
/** As in Pandoc: no space just inside the dollars, and no digit just after them. */
const INLINE = /\$(?!\s)[^$\n]*[^\s$]\$(?!\d)/g;
const CODE_OR_BRACKETS = /(```[^]*?(?:```|$)|`[^`\n]*`)|\\\(([^]+?)\\\)|\\\[([^]+?)\\\]/g;

/** Models write TeX's brackets, and Markdown knows only dollars. Every offset stays as it was. */
export const withDollars = (markdown: string): string =>
  markdown.replace(CODE_OR_BRACKETS, (whole, code?: string, inline?: string, displayed?: string) =>
    code || /^\d+$/.test(displayed ?? "") ? whole : `$$${inline ?? displayed}$$`,
  );

/** False where a lone dollar is money, as in "from $5 to $10". */
export const dollarsAreMaths = (markdown: string): boolean =>
  !markdown.replace(DISPLAYED, "").replace(INLINE, "").includes("$");
