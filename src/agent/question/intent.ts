/** `noun` is what the files were called, such as "reports", and `folder` the name of theirs. Either may be empty. */
export interface Wanted {
  noun: string;
  folder: string;
}

/** What a message asks for, where that is not an answer from a search. */
export type Intent =
  | { kind: "greeting" | "about-chat" | "about-user" }
  | ({ kind: "catalogue" } & Wanted)
  /** `subject` is empty for "this". */
  | { kind: "summary"; subject: string };

const any = (...patterns: string[]) => new RegExp(`^(?:${patterns.join("|")})$`, "iu");

const PLEASANTRY = [
  "(?:hi|hello|hey|good (?:morning|afternoon|evening|night))(?: there| lectern)?",
  "(?:many )?thanks?(?: you)?(?: (?:very|so) much| a lot)?|ok(?:ay)?|great|cool|nice|perfect|got it|(?:good)?bye",
  "how are you(?: today| doing)?|who are you|what are you|what can you do|help",
  "hola|bonjour|hallo|ciao|merci|gracias|danke|こんにちは|ありがとう",
  "[你您]好[吗啊呀]?|嗨|(?:早上|下午|晚上)好|谢谢[你您]?|多谢|好的|再见|你是谁|你能做什么",
].join("|");
const GREETING = any(`(?:(?:${PLEASANTRY})[\\s\\p{P}]*){1,4}`);

const CHAT = "(?:this|our) (?:chat|conversation)";
const ZH_CHAT = "(?:这次|我们的|本次)(?:对话|聊天)";
/** None of these names a subject: "what did I tell the landlord?" is a question for the documents. */
const ABOUT_CHAT = any(
  `what (?:did|have|were) (?:i|you|we) (?:just |been )?(?:ask|say|said|tell|told|discuss|talk)(?:ed|ing)?(?: (?:me|you|about|first|last|before|earlier|so far|just now|in ${CHAT}))*`,
  "(?:what (?:was|were|is)|repeat|rephrase|shorten|translate|simplify) (?:my|your) (?:first|last|previous|earlier) (?:question|answer|message|reply)s?(?: (?:in|into) \\w+)?",
  `(?:summari[sz]e|sum up|recap) ${CHAT}(?: so far)?|what (?:is|was) ${CHAT} about`,
  "(?:repeat|rephrase|shorten|translate|simplify) (?:that|it)(?: (?:in|into|to) \\w+)?|say (?:that|it) again",
  "(?:我们?|你)(?:刚才|刚刚|之前|上面)都?(?:问|说|聊|讨论|回答)[了的过]?[是些]?(?:什么|啥|哪些)(?:问题|内容)?",
  `(?:总结|概括)(?:一下)?${ZH_CHAT}|我问?的?(?:第一个|上一个)问题是什么|再说一遍`,
);
const ABOUT_USER = any("what do you (?:know|remember) about me", "你(?:还?记得|知道)我的?(?:什么|哪些事?)");

const KINDS =
  "files|documents|docs|pdfs|reports|papers|articles|contracts|invoices|notes|spreadsheets|presentations|emails|books|manuals|images";
const PLACE = "(?:this|the|my|that) (?:folder|library|directory|collection)";
const HERE = `(?: (?:are|do|have|is) (?:there|here|i have|you have|we have|i added|i got))?(?:(?: are)? in ${PLACE}| here| in total)?`;
const ZH_KINDS = "文件|文档|资料|报告|论文|合同|发票|笔记|表格|邮件|pdf";
const ZH_PLACE = "(?:(?:这个|该|我的|当前)?(?:文件夹|目录|资料库|文档库|知识库|库)[里中下]?面?|这里|我|你)";
const CATALOGUE = any(
  `what(?:['’]s| is| do i have) in ${PLACE}|what does ${PLACE} (?:contain|hold)`,
  `(?:how many|what|which|(?:list|show)(?: me)?(?: all)?(?: of)?(?: the| my)?) (?:(pdf|word|excel|text|markdown) (?:files|documents)|(${KINDS}))${HERE}`,
  `${ZH_PLACE}?(?:一共|总共|共|都)?有?(?:多少|几|哪些|些?什么)[个份篇]? ?(${ZH_KINDS})(?:文件)?`,
  `${ZH_PLACE}都?有些?(?:什么|哪些)(?:内容|东西)?|列出(?:所有|全部)?的?(${ZH_KINDS})`,
);

const NAMED_FOLDER = /(?<=\bin (?:the|my) )(.+) (?=folder$)|^(?!这个|该|我的|当前|列出)(.+?)(?=文件夹)/iu;
/** After an answer, "which documents?" asks about that answer. */
const ELLIPSIS = any("(?:how many|what|which) \\w+", "(?:多少|几|哪些|什么)[个份篇]?..");

const SUMMARY = any(
  "(?:summari[sz]e|sum up|(?:give me |write )?an? (?:short |brief )?(?:summary|overview)(?: of)?|summary(?: of)?|tl;?dr)(?: (.*))?",
  "what(?:['’]s| is) (this(?: \\w+)?|the (?:document|file|paper|report)) about",
  "(?:帮我)?(?:总结|概括|概述|摘要)(?:一下)?(.*?)(?:的?(?:主要)?内容)?",
  "(这[个份篇]?.{0,3}?)(?:主要)?(?:讲|说)[了的]?是?什么",
);
const THIS = any(
  "it|everything|(?:this|that|these|the|my)(?: whole| entire)?(?: (?:document|file|paper|report|article|book|contract|pdf|folder|text|chat|conversation)s?)?",
  "它|全文|本文|(?:[这该整][个份篇本些]?)?(?:文档|文件夹?|文章|论文|报告|合同|书)?",
);
const POLITE =
  /^(?:(?:please|can you|could you|would you)[ ,]+|请问?)+|(?:,? (?:please|for me|briefly))+$/giu;
/** Longer messages are always questions. It also bounds the patterns' work. */
const LONGEST = 200;

/** Each pattern must match the whole message, so that "how many reports mention asbestos?" is searched. */
export function intentOf(message: string, isFollowUp: boolean): Intent | undefined {
  if (message.length > LONGEST) return undefined;
  const text = message
    .replace(/[\s?!.。？！]+$/u, "")
    .replace(/\s+/g, " ")
    .replace(POLITE, "");
  if (GREETING.test(text)) return { kind: "greeting" };
  if (ABOUT_USER.test(text)) return { kind: "about-user" };
  if (isFollowUp && ABOUT_CHAT.test(text)) return { kind: "about-chat" };
  if (isFollowUp && ELLIPSIS.test(text)) return undefined;
  const captured = (pattern: RegExp, from = text) => pattern.exec(from)?.slice(1).join("").trim();
  const noun = captured(CATALOGUE, text.replace(NAMED_FOLDER, ""));
  if (noun !== undefined)
    return { kind: "catalogue", noun: noun.toLowerCase(), folder: captured(NAMED_FOLDER) ?? "" };
  const subject = captured(SUMMARY);
  return subject === undefined ? undefined : { kind: "summary", subject: THIS.test(subject) ? "" : subject };
}
