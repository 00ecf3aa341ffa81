import { wordsOf } from "./words.js";

/** The words that give a sentence its form but not its subject, by ISO 639-1 code. */
const LISTS = {
  en: `a about after also am an and any are as at be been before being between both but by can could did do does
    doing during each for from had has have having he her here him his how i if in into is it its many me much my of
    on or our s she should so some such t than that the their them then there these they this those to was we were
    what when where which while who whom whose why will with would you your`,
  de: `aber als am an auch auf aus bei das dass dem den der des die durch ein eine einem einen einer eines er es für
    hat hatte ich im in ist mit nach nicht oder sich sie sind über um und viele vom von wann war waren warum was
    welche welchem welchen welcher welches wer werden wie wird wo wurde wurden zu zum zur`,
  fr: `a au aux avec ce ces cette combien comment d dans de des du elle en est et était été il ils l la le les leur
    ne ont ou par pas pour pourquoi qu quand que quel quelle quelles quels qui se son sont sur un une`,
  es: `a al como con cuál cuáles cuándo cuántas cuánto cuántos de del dónde el en era es esta este fue fueron ha la
    las le lo los más para pero por que quién se son su sus un una y`,
  pt: `a ao as com como da das de do dos e em era foi foram mais na não nas no nos o onde os para pela pelo por
    quais qual quando quantos que quem são se seu sua um uma`,
  it: `a al alla che chi come con cosa da dal dei del della delle di dove e era gli ha i il in l la le nel nella non
    per perché più qual quale quali quando quanti si sono un una`,
  nl: `aan als bij dat de die door een en er heeft het hoe hoeveel in is met naar niet om ook op te uit van voor
    waar waarom wanneer was wat welke werd wie wordt zijn`,
  sv: `att av de den det du då en er ett för från har hur hvad hvor i inte ikke med när och og om på som till til
    vad var vem vilka vilken är`,
  pl: `a ale był była co czy dla do gdzie i ile jak jaki jest kiedy kto który na nie o od oraz po przez się są to w z za że`,
  ru: `а был была были было в во где для до его же за и из или к как какие какой когда который кто ли на не о от по
    почему при с сколько у что это`,
  zh: `的 了 是 在 吗 呢 吧 啊 和 与 及 被 把 有 为 什 么 哪 谁 些 这 那 个 请
    什么 哪些 哪个 哪里 哪一 多少 怎么 怎样 如何 为什 是什 是谁 是哪 在哪 有哪 有什 请问 是多 有多`,
  ja: `の は が を に で と も か す です ます すか 何 どこ いつ だれ 誰`,
};

// `wordsOf` gives a pair of Chinese characters along with each of them.
const folded = (word: string) => wordsOf(word).reduce((a, b) => (b.length > a.length ? b : a));

export const functionWords = new Map(
  Object.entries(LISTS).map(([language, list]) => [language, new Set(list.split(/\s+/).map(folded))]),
);
