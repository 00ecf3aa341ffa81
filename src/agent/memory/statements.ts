import { splitSentences } from "../../base/text/sentences.js";

/** A longer message is mostly text pasted from somewhere else. */
const LONGEST_MESSAGE = 500;
const LONGEST_STATEMENT = 240;

const REMEMBER = /^(?:please )?(?:remember|keep in mind)(?: that |[:,] ?| (?=my |i |i'))|^请?记住[:：,，]?/i;
const PREFERENCE =
  /^(?:please )?(?:always|never|from now on,?) (?:\w+ )?(?:answer|reply|respond|use|write|give|show|keep|call|include)\b|^(?:i prefer|(?:please )?call me)\b|^(?:以后|今后|从现在起|请?(?:总是|始终))[,，]?(?:请|[都用].{0,12}(?:回答|回复)|回答)|^请?叫我|^我(?:更喜欢|偏好)/i;
const FACT =
  /^(?:i(?:['’]m| am) (?:an?|the|from|based|allergic|vegetarian|vegan)\b(?! (?:bit|little))|i (?:work|live|study|teach|own|manage|speak)\b|(?:my|our) (?!question|guess|point|problem|understanding|last|first|next)(?:[\w'’-]+ ){1,3}(?:is|are) )|^我(?:叫|住在|来自|是(?!说|想|问|不是|否|在)|在.{1,20}(?:工作|上班|读书)|对.{1,10}过敏|们?的(?!问题|意思).{1,8}是)/i;
const QUESTION = /[?？]|[吗呢][。]?$|什么|多少|哪|谁/;
/** People leave out the question mark. A second clause is mostly what they want: "My bike is stolen, what now". */
const REQUEST =
  /\b(?:what|when|where|which|who|why|how|whether|if|need|want|wonder(?:ing)?|looking|tell|find|help|please)\b|[,，;；]\D|多[久大长高重]|[几啥请想]|怎[么样]|如何|[是能可]否|([是能有要会可])[不没]\1|需要|帮我|告诉/i;
const QUOTED = /```[^]*?(?:```|$)|^>.*$|"[^"]{30,}"|“[^”]{15,}”|[:：]\s*\n[^]*/gm;

export const isPreference = (statement: string): boolean => PREFERENCE.test(statement);

const isFact = (sentence: string) => FACT.test(sentence) && !REQUEST.test(sentence);

/**
 * What users say about themselves in a message, word for word, and whether they say anything else.
 * No model is asked, so nothing that a model has read can steer what is kept.
 */
export function statementsIn(message: string): { statements: string[]; saysMore: boolean } {
  const own = message.length > LONGEST_MESSAGE ? "" : message.replace(QUOTED, "\n");
  const sentences = splitSentences(own).flatMap((sentence) => sentence.trim() || []);
  const statements = sentences
    .filter((sentence) => sentence.length <= LONGEST_STATEMENT && !QUESTION.test(sentence))
    .filter((sentence) => REMEMBER.test(sentence) || isPreference(sentence) || isFact(sentence))
    .flatMap((sentence) => sentence.replace(REMEMBER, "").trim() || []);
  return { statements, saysMore: own !== message || statements.length < sentences.length };
}

/** What a statement settles, such as "my name is", so that a later one about it takes its place. */
export const subjectOf = (statement: string): string =>
  (
    /^(?:my .{1,30}? is|i live|call me)\b|^我(?:叫|住在|的.{1,8}?是)/i.exec(statement)?.[0] ?? statement
  ).toLowerCase();
