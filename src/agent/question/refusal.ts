const SOURCES =
  "(?:documents?|passages?|texts?|context|sources?|excerpts?|files?|information (?:provided|given)|(?:provided|given) information)";
const REFUSAL = new RegExp(
  [
    `\\b(?:the|these|those|your|this) (?:\\w+ ){0,2}${SOURCES}(?: \\w+){0,2} (?:do|does|did)(?: not|n['’]t) (?:\\w+ly )?(?:say|mention|contain|provide|specify|state|answer|include|give|address|discuss)`,
    `\\b${SOURCES} (?:contains?|provides?|gives?|has|have) no (?:information|mention|answer)`,
    `\\b(?:not|n['’]t|no (?:information|mention|answer)\\b.{0,80}) ?(?:\\w+ly )?(?:mentioned|provided|specified|stated|found|given|available)? ?in (?:the|these|your) (?:\\w+ )?${SOURCES}(?! \\w+[.]?$)`,
    `\\bnone of the (?:\\w+ )?${SOURCES}`,
    `\\bI (?:do not|don['’]t|cannot|can['’]t|could not|couldn['’]t|am unable to) (?:know|find|answer|determine|have (?:enough|any|that|the) information)`,
    "(?:文档|资料|文中|段落|材料|上下文|提供的(?:信息|内容|文本))[中里]?.{0,4}(?:没有|未|并未|不包含)(?:明确|直接)?(?:提(?!交)|说|包含|涉及|给出|找到|相关|关于|回答)",
    "无法(?:根据.{1,12})?回答|根据.{1,12}无法(?:确定|得知)|^我不知道",
  ].join("|"),
  "i",
);

const GOES_ON = /, (?:but|though|although) |，(?:但|不过)/;

/** Whether a sentence says that the documents do not answer, and claims nothing besides. */
export function isRefusal(sentence: string): boolean {
  const refusal = REFUSAL.exec(sentence);
  return refusal !== null && !GOES_ON.test(sentence.slice(refusal.index));
}

const MAY_REFUSE =
  /\bno (?:\w+ )?(?:information|mention)\b|(?:not|n['’]t) (?:be )?(?:\w+ly )?(?:mentioned|specified|stated|determined|answered|cover|locate|find|have access)\b|(?:没有|未|无法)(?:明确|能)?(?:找到|提到|提及|确定|相关)/i;

/** Whether an answer that has no source reads as a refusal. A document could say these words too. */
export const mayRefuse = (answer: string): boolean => MAY_REFUSE.test(answer);
