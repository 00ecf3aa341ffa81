import { termsOf } from "../citations/terms.js";

// What in a question's words makes a tool worth its place in the prompt.
const cue = (english: string, other: string) => {
  const pattern = new RegExp(`\\b(?:${english})\\b|${other}`, "imu");
  return (question: string): boolean => pattern.test(question);
};

/** It is about many rows at once. This counts only where there is a spreadsheet. */
export const spansRows = cue(
  "totals?|sums?|add up|altogether|overall|combined|averages?|mean|median|count|how (?:many|much)|number of|" +
    "most|least|fewest|(?:high|low|larg|small|bigg|great|long|short|old|new|earli|lat|cheap)est|best|worst|" +
    "max(?:imum)?|min(?:imum)?|top|bottom|rank\\w*|sort\\w*|per|by \\w+(?=\\W*$)|each|every|list all|share|percent\\w*|" +
    "trend|compare\\w*|distinct|unique|duplicates?|(?:more|less|fewer) than|(?:over|under|above|below) \\W?\\d+",
  "[总總]|合[计計]|一共|[统統][计計]|累[计計]|求和|平均|中位|多少|[几幾]|最|排[名序]|前\\d|[各每按]|所有|全部|[占佔]比|比例|超[过過]|[大小高低][于於]",
);

/** It surely is, so that a few rows cannot answer it. */
export const aggregates = cue(
  "totals?|sums?|add up|altogether|averages?|median|count|how many (?:rows|entries|records)",
  "[总總]|合[计計]|一共|[统統][计計]|求和|平均|中位",
);

export const asksToCalculate = cue(
  "calculate|compute|work out|add up|multiply|(?:multiplied|divided) by \\d+|square root|convert \\d+|run_code|" +
    "(?:sum|average|ratio) of \\d+|percent(?:age)? (?:change|increase|decrease|growth)|growth rate|" +
    "by (?:how much|what percent(?:age)?)|how (?:much|many) (?:more|less|fewer|higher|lower)|" +
    "how many (?:days|weeks|months|years) (?:\\w+ ){0,3}(?:until|till|since|between|ago|left|remain)",
  "\\d ?(?:[+*×÷^]| [-/x] |times|plus|minus|% of) ?[($€£]?\\d|(?:^|请|請|帮我|幫我)[计計]算|[计計]算(?:一下|出)|算一?[下算]|[乘除]以|[增减減][长長加少]了?(?:多少|率)|相差|[还還][有剩](?:多少|[几幾])天",
);

export const dependsOnToday = cue(
  "today|tonight|tomorrow|yesterday|now|ago|overdue|expired|upcoming|so far|to date|how old (?:is|are|am)|" +
    "still (?:valid|open|due|covered|in|under)|(?:this|last|next|past|coming) (?:\\d+ )?(?:day|week|month|quarter|year|\\w+day)s?|" +
    "(?:days|weeks|months|years|long) (?:\\w+ ){0,3}(?:until|till|since|left|remain)",
  "[今明昨][天日]|[今明去]年|[现現]在|[本上下这這][个個]?(?:[周週月]|星期|季度)|[过過逾]期|[还還][有剩](?:(?:多少|[几幾])[个個]?[天周週月年]|多久)",
);

/** The clock alone answers it. */
export const asksTheTime = cue(
  "what (?:time|day|date|month|year|day of the week) is (?:it|today|tomorrow)|" +
    "(?:today['’]?s|the current) (?:date|time)|what(?:['’]s| is) the (?:date|time)(?: today| now|(?=\\W*$))",
  "今天是?(?:[几幾][月号號]|星期[几幾]|[周週][几幾]|的?日期)|[现現]在是?(?:[几幾][点點]|什[么麼][时時][间間])",
);

export const mentionsPicture = cue(
  "look_at|charts?|graphs?|plots?|diagrams?|pictures?|images?|photos?|photographs?|screenshots?|drawings?|" +
    "illustrations?|fig(?:ure|\\.)? ?\\d+\\w?|look at",
  "[图圖](?:[表片像纸紙中里裡上]| ?\\d)|[这這那张張幅个個该該附插截配状狀形线線饼餅意程构構势勢][图圖]|照片",
);

export const mentionsTerminal = cue(
  "(?:run_)?terminal|shell|bash|command|run|execute|git|disk space",
  "[终終]端|命令|[运運]行|[执執]行|`.+`",
);

/** Words that name many tools, and say nothing of what one is for. */
const GENERIC = new Set(
  termsOf(`get set list read write create make use call run tool server mcp return result give show find
    data information name value number file specified given new current`),
);

/** The terms of a name such as "getForecast", or of a description. */
export const tellingTerms = (text: string): string[] => [
  ...new Set(
    termsOf(text.replace(/(?<=[a-z])(?=[A-Z][a-z])/g, " ")).filter(
      (term) => term.length > 1 && !GENERIC.has(term),
    ),
  ),
];

/** How many of a text's telling terms the question has. */
export function sharedWith(question: string): (text: string) => number {
  const asked = new Set([...termsOf(question), ...tellingTerms(question)]);
  return (text) => tellingTerms(text).filter((term) => asked.has(term)).length;
}
