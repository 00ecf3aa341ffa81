const PLACEHOLDER_TITLE =
  /^((untitled|no title|title|(word )?document|(powerpoint )?presentation|slide|book|sheet|workbook|layout|print|unknown|none|(table of )?contents|abstract|目\s*录|无标题|未命名|(powerpoint )?演示文稿|幻灯片|文档|工作簿)[\s\d_-]*(document)?|[^\p{L}]*|[\da-f-]{16,})$/iu;
const FILE_AS_TITLE =
  /^microsoft (word|powerpoint|excel) - |^([a-z]:\\|\/|\w+:\/\/|doi:)|\.(docx?|pptx?|xlsx?|pdf|rtf|txt|odt|wps|indd|qx[dp]|dvi|tex|e?ps|ai|cdr|fm|html?|tiff?|jpe?g|png)$/i;
const PLACEHOLDER_AUTHOR =
  /^(admin(istrator)?|user|owner|author|unknown|(microsoft )?(office|windows) (user|用户)|python-\w+|openpyxl|[^\p{L}]*)$/iu;

function tidy(value: unknown): string | undefined {
  const text = typeof value === "string" ? value.replace(/[\s\p{Cc}]+/gu, " ").trim() : "";
  return text && text.length <= 300 && !text.includes("\ufffd") ? text : undefined;
}

/** A title, unless it is one that a program filled in. */
export function realTitle(value: unknown): string | undefined {
  const title = tidy(value);
  return title && !PLACEHOLDER_TITLE.test(title) && !FILE_AS_TITLE.test(title) ? title : undefined;
}

export function realAuthor(value: unknown): string | undefined {
  const author = tidy(Array.isArray(value) ? value.join(", ") : value);
  return author && !PLACEHOLDER_AUTHOR.test(author) ? author : undefined;
}

/** The day of a date, or of text that starts with year, month and day, as PDF's "D:20270131" does. */
export function isoDay(value: unknown): string | undefined {
  const text = value instanceof Date ? value.toJSON() : value;
  const match = /^(?:D:)?(\d{4})[-/]?(0[1-9]|1[0-2])[-/]?(0[1-9]|[12]\d|3[01])/.exec(tidy(text) ?? "");
  // Office writes the year 1601 for "never".
  return match && match[1] !== "1601" ? match.slice(1).join("-") : undefined;
}
