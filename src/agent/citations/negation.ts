import { termsOf } from "./terms.js";

const DENIAL =
  /\b(?:not(?! only| just)|no(?![,.])|never|neither|nor|none|cannot)\b|n['’]t\b|没有|并非|无法|从未|尚未|未[能曾被有]|禁止|严禁|不(?:得(?!不)|可以|能|准|允许)|不(?![仅但过同久少断错管论])/gi;
/** Other ways to deny, which a faithful sentence may use in a plain denial's place. */
const LIKE_DENIAL =
  /\b(?:without|lack\w*|absen\w+|fail\w*|un(?!der|i[tqov]|til)\w{4,}|non-?\w+|in(?:eff|suff|signif|act|cap|ab|adeq)\w+|im(?:poss|pro[bp])\w+|\w+less|prohibit\w*|forbid\w*|exclud\w*|negative|free|rare\w*|little|few|rather than|instead|only)\b|[无未没非否勿]|缺乏|拒绝/i;
const REACH = 3;

/** Each denial in a text, with the terms that follow it in its clause. */
const denialsIn = (text: string) =>
  [...text.matchAll(DENIAL)].map(({ 0: word, index }) => ({
    word,
    denied: termsOf(text.slice(index + word.length).split(/[,;.:，；。]/, 1)[0]!).slice(0, REACH),
  }));

/** The denial that one of the two texts makes about something that the other affirms. */
export function differingDenial(sentence: string, source: string): string | undefined {
  const [claimed, stated] = [denialsIn(sentence), denialsIn(source)];
  const affirms = (text: string, denied: string[], least: number) => {
    const terms = new Set(termsOf(text));
    return (
      denied.length > 0 && denied.filter((term) => terms.has(term)).length >= Math.min(least, denied.length)
    );
  };
  const isEchoed = ({ denied }: { denied: string[] }, others: typeof stated) =>
    others.some((other) => !other.denied.length || other.denied.some((term) => denied.includes(term)));
  const added = claimed.find(
    (denial) =>
      !isEchoed(denial, stated) && !saysOtherwise(source, sentence) && affirms(source, denial.denied, 1),
  );
  const dropped = stated.find(
    (denial) =>
      !claimed.length && !saysOtherwise(sentence, source) && affirms(sentence, denial.denied, REACH),
  );
  return (added ?? dropped)?.word;
}

/** Whether `text` denies in a word that `other` does not share. */
const saysOtherwise = (text: string, other: string) =>
  (text.match(new RegExp(LIKE_DENIAL, "gi")) ?? []).some(
    (word) => !other.toLowerCase().includes(word.toLowerCase()),
  );
