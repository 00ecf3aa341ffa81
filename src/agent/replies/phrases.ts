import { languageOf } from "../../base/text/language.js";

const en = {
  notFound: "The documents do not answer this.",
  noDocuments: "There are no documents here yet. Add a folder or a file first.",
  quotations: "Quoted from the documents, not written by a model:",
  greeting: "Hello. Ask me about your documents, and I will answer with their sources.",
  askedSoFar: "You have asked:",
  toldSoFar: "You have told me:",
  remembered: "I will remember that.",
  whichDocument: "Which document should I summarise? Give its name, or limit the chat to it.",
  count: (all: number, types: string) =>
    `There ${all === 1 ? "is 1 document" : `are ${all} documents`}${types && ` (${types})`}.`,
  matching: (some: number, noun: string) => `Matching “${noun}” by type, name or title: ${some}.`,
  more: (rest: number) => `… and ${rest} more.`,
};

const zh: typeof en = {
  notFound: "文档中没有找到这个问题的答案。",
  noDocuments: "这里还没有文档。请先添加文件夹或文件。",
  quotations: "以下是文档原文摘录，并非模型所写：",
  greeting: "你好。请就你的文档提问，我会给出答案和出处。",
  askedSoFar: "你问过：",
  toldSoFar: "你告诉过我：",
  remembered: "我记住了。",
  whichDocument: "要总结哪份文档？请给出文件名，或把对话范围限定到该文件。",
  count: (all, types) => `共有 ${all} 份文档${types && `（${types}）`}。`,
  matching: (some, noun) => `类型、名称或标题符合“${noun}”的有 ${some} 份。`,
  more: (rest) => `……另有 ${rest} 份。`,
};

const NOT_FOUND: Record<string, string> = {
  ja: "文書にはこの質問の答えがありません。",
  de: "Die Dokumente beantworten diese Frage nicht.",
  fr: "Les documents ne répondent pas à cette question.",
  es: "Los documentos no responden a esta pregunta.",
  pt: "Os documentos não respondem a esta pergunta.",
  it: "I documenti non rispondono a questa domanda.",
  ru: "В документах нет ответа на этот вопрос.",
};

/** What the app says in its own voice, in the language of the question where it can. */
export function phrasesFor(question: string): typeof en {
  const language = languageOf(question);
  return language === "zh" ? zh : { ...en, notFound: NOT_FOUND[language] ?? en.notFound };
}

/** Text from a document or a file's name, as Markdown that shows it unchanged on one line. */
export const asMarkdown = (text: string): string =>
  text.replace(/\s*\n\s*/g, " ").replace(/[\\`*[\]<~]|(?<![\p{L}\d])_|^[#>+-]|&(?=#?\w+;)/gu, "\\$&");
