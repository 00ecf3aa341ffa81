import { languageOf } from "../../base/text/language.js";

const en = {
  overview: "Overview",
  gaps: "What the documents did not cover",
  noGaps: "No gap was noticed.",
  references: "References",
  notFound: "Nothing was found in the documents.",
  nothingMore: "The documents add nothing to the sections above.",
  pending: "Not researched yet.",
  gone: "This file had left the library, and was not read.",
  unread: (files: number) =>
    `Files that could not be read, and are left out: ${files}. The library gives the reasons.`,
  leftOut: (heading: string, sentences: number) =>
    `Sentences left out of “${heading}” because no passage bore them out: ${sentences}.`,
  cleared: "Quotations were cleared from here.",
  conflict: "The sources disagree:",
  figures: "The sources' figures, side by side:",
  edited: "edited since",
  removed: "removed since",
  columns: { document: "Document", answer: "Answer", place: "Place", quotation: "Quotation", path: "Path" },
  page: (page: number) => `page ${page}`,
  slide: (slide: number) => `slide ${slide}`,
  rows: ([from, to]: [number, number]) => `rows ${from}–${to}`,
};

const zh: typeof en = {
  overview: "概述",
  gaps: "文档未涉及的内容",
  noGaps: "未发现缺漏。",
  references: "参考来源",
  notFound: "文档中没有找到相关内容。",
  nothingMore: "除以上各节外，文档没有更多内容。",
  pending: "尚未研究。",
  gone: "该文件已不在资料库中，未被读取。",
  unread: (files) => `有 ${files} 个文件未能读取，不在研究范围内。原因见资料库。`,
  leftOut: (heading, sentences) => `“${heading}”中有 ${sentences} 句因找不到出处而被略去。`,
  cleared: "此处的引文已被清除。",
  conflict: "各来源说法不一：",
  figures: "各来源的数字对照：",
  edited: "此后已修改",
  removed: "此后已移除",
  columns: { document: "文档", answer: "回答", place: "位置", quotation: "引文", path: "路径" },
  page: (page) => `第 ${page} 页`,
  slide: (slide) => `第 ${slide} 张幻灯片`,
  rows: ([from, to]) => `第 ${from}–${to} 行`,
};

/** What a report says in the app's own voice, in its topic's language where it can. */
export const phrasesFor = (topic: string): typeof en => (languageOf(topic) === "zh" ? zh : en);
