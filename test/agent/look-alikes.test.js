import { basename } from "node:path";
import { expect, test } from "vitest";
import { agentWith } from "../support/agent.js";
import { filler } from "../search/support.js";

const FORM = "The flat is let furnished, with one parking space, for use as a private home only. ".repeat(5);
const lease = (town, tenant, deposit) =>
  `# Tenancy\n\nThis agreement is with ${tenant}, for the flat in ${town}. ${FORM}\n\n${filler(1)}\n\n${deposit} ${filler(1)}`;
const 格式 = "房屋仅供居住使用，未经同意不得转租他人，主体结构及管道由甲方负责维修。".repeat(4);
const 合同 = (city, tenant, deposit) =>
  `# 租赁合同\n\n承租人为${tenant}。房屋位于${city}。${格式}\n\n${格式}\n\n${deposit}`;

/** The second of each language words its clause most like the questions. */
const FILES = {
  "1.md": lease("Bristol", "Ada King", "On signing, the Tenant pays 1400 pounds by way of a deposit."),
  "2.md": lease("Leeds", "Bo Stone", "The deposit amount is 1150 pounds."),
  "3.md": lease("York", "Cy Marsh", "A deposit of 1650 pounds is due before the keys are handed over."),
  "4.md": 合同("杭州市", "王建国", "乙方应于签约当日向甲方支付8400元作为押金。"),
  "5.md": 合同("成都市", "李晓梅", "押金是6200元。"),
  "6.md": 合同("佛山市", "欧阳锋", "交房前，乙方须缴纳押金5200元。"),
  "staff.csv":
    "Name,Salary,Start date\nDee Wong,61000,2019-03-04\nEd Patel,48000,2021-07-19\nFay Diaz,72000,2017-11-27",
  "员工.csv": "姓名,部门,月薪\n张伟,研发部,18000\n刘芳,市场部,15000\n陈静,法务部,21000",
  "garden.md": "# Garden\n\nThe amount of compost for the roses is two buckets.",
};

async function chat(questions, files = FILES) {
  const { ask } = await agentWith({ files, models: [] });
  let turn;
  for (const question of questions.split("|")) turn = await ask(question, { chatId: turn?.chatId });
  const sent = turn.stepsOf("search").flatMap(({ result }) => result.passages);
  return { turn, quoted: turn.sentences.map(({ text }) => text), sent: sent.map(({ text }) => text).join() };
}

const depositsIn = (text) => [...new Set(text.match(/1400|1150|1650|8400|6200|5200/g))].sort().join();

test.each([
  ["What is the deposit amount in Bristol?", "1400"],
  ["what is the deposit amount in york?", "1650"],
  ["Ada's deposit amount?", "1400"],
  ["Who has the flat in York?|And the deposit amount?", "1650"],
  ["What is the deposit in Leeds?|what about bristol?", "1400"],
  ["What is the deposit in Leeds?|And Cy's?", "1650"],
  ["杭州的押金是多少？", "8400"],
  ["齼，王建国(押金是多少)？", "8400"],
  ["歐陽鋒的押金是多少？", "5200"],
  ["佛山的房屋是谁租的？|押金呢？", "5200"],
  ["成都的押金是多少？|那王建国呢？", "8400"],
  ["成都的押金是多少？|佛山的呢？", "5200"],
])("among contracts made from one form, %s is answered from one alone", async (questions, deposit) => {
  const { quoted, sent } = await chat(questions);
  expect([depositsIn(quoted.join()), depositsIn(sent)]).toEqual([deposit, deposit]);
});

test("a comparison draws on both contracts and not on the third, and the trace says why", async () => {
  const { sent, turn } = await chat("Compare the deposit in Bristol and York");
  expect(depositsIn(sent)).toBe("1400,1650");
  const setAside = turn
    .stepsOf("search")[0]
    .result.candidates.filter(({ outcome }) => outcome === "look-alike");
  expect([...new Set(setAside.map(({ path }) => basename(path)))]).toEqual(["2.md"]);
});

test.each([
  ["Who has the flat in York?|Which flats have a deposit?", "1150,1400,1650"],
  ["What is the deposit in York?|And the others?", "1150,1400,1650"],
  ["What is the deposit everywhere except York?", "1150,1400,1650"],
  ["What is the deposit in York?|What are the deposits?", "1150,1400,1650"],
  ["谁的押金比王建国少？", "5200,6200,8400"],
  ["除了王建国，押金都是多少？", "5200,6200,8400"],
])("%s draws on every contract", async (questions, deposits) => {
  expect(depositsIn((await chat(questions)).sent)).toBe(deposits);
});

test("a full question leads with the chat's contract, though another words the clause more like it", async () => {
  const { turn, quoted } = await chat("Who has the flat in York?|What is the deposit amount?");
  expect(depositsIn(quoted[0])).toBe("1650");
  expect(depositsIn(turn.stepsOf("search")[0].result.passages[0].text)).toBe("1650");
});

test("a contract that only mentions a name gives way to the one that is about it", async () => {
  const files = { ...FILES, "2.md": FILES["2.md"].replace("Leeds.", "Leeds. The guarantor is Cy Marsh.") };
  const { quoted } = await chat("Who has the flat in Leeds?|What is Cy Marsh's deposit?", files);
  expect(depositsIn(quoted[0])).toBe("1650");
});

test("a year tells one edition from another", async () => {
  const edition = (year, limit) =>
    `# Travel\n\nThis edition is for ${year}. ${FORM}\n\n${filler(1)}\n\nThe hotel limit is ${limit} pounds.`;
  const files = { "a.md": edition(2025, 120), "b.md": edition(2026, 145) };
  const { quoted } = await chat("What is the hotel limit in 2025?|And in 2026?", files);
  expect(quoted[0]).toBe("The hotel limit is 145 pounds.");
});

test("a name finds its contract's clause among more look-alikes than a search gathers", async () => {
  const others = Array.from({ length: 90 }, (_, i) => [
    `other-${i}.md`,
    lease("Leeds", `Tenant ${i}`, `The deposit amount is ${2000 + i} pounds.`),
  ]);
  const { quoted } = await chat("What is the deposit amount in York?", {
    ...FILES,
    ...Object.fromEntries(others),
  });
  expect(quoted.join().match(/\d{4}/g)).toEqual(["1650"]);
});

test("a clause that the chat's contract lacks is found in another", async () => {
  const files = { ...FILES, "2.md": `${FILES["2.md"]}\n\nBicycles are stored in the cellar.` };
  const { quoted } = await chat("Who has the flat in York?|Where are bicycles stored?", files);
  expect(quoted).toEqual(["Bicycles are stored in the cellar."]);
});

test.each([
  ["What is Ed's salary?|And the start date?", "Ed Patel"],
  ["What is Dee's salary?|And Fay's?|When did she start?", "Fay Diaz"],
  ["What is Dee Wong's salary?|what about ed?", "Ed Patel"],
  ["What is Ed's start date?|And the Salary?", "Ed Patel"],
  ["刘芳的月薪是多少？|部门呢？", "刘芳"],
  ["张伟的月薪是多少？|陈静呢？|她在哪个部门？", "陈静"],
])("in a table, %s quotes one row", async (questions, name) => {
  const { quoted } = await chat(questions);
  expect(quoted.map((row) => row.split(" | ")[0])).toEqual([name]);
});
