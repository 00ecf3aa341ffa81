import { join } from "node:path";
import { utils, write } from "@e965/xlsx";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readRecords } from "../../src/documents/sheets/records.js";
import { DOCUMENTS, promptOf } from "../support/agent.js";
import { calling } from "../support/scripted-server.js";
import { agentWithUser, offeredIn } from "./support.js";

const REGIONS = ["North", "South", "West"];
const ORDERS = Array.from({ length: 900 }, (_, i) => [`A-${i}`, REGIONS[i % 3], 1000 + i]);
const SALES = [
  "Order,Region,Sales",
  ...ORDERS.map(([id, region, sales]) => `${id},${region},"$${sales.toLocaleString("en")}"`),
].join("\n");
const code = (code) => calling("run_code", { code });
const recordsOf = async (text) => (await readRecords(Buffer.from(text)))[0];

test("a total is computed over every row, cites them, and replays", async () => {
  const { use, server, docs, lectern } = await agentWithUser({ files: { ...DOCUMENTS, "sales.csv": SALES } });
  const sums = `const sums = {};\nfor (const row of table("sales.csv")) sums[row.region] = (sums[row.Region] ?? 0) + row.Sales;\nsums`;
  const answer =
    "Total sales in the North are $434,550. Total sales in the South are $999,999. Total sales in the West are $434,850.";
  const turn = await use("What are the total sales by region?", code(sums), { answer });

  expect(promptOf(server.requests[0])).toContain(
    'table("sales.csv"), with the columns Order | Region | Sales',
  );
  expect(turn.step.observation).toMatch(/sales.csv: 900 rows.\nNorth: 434550\nSouth: 434850\nWest: 435150$/);
  expect(turn.sentences.map(({ supported }) => supported)).toEqual([true, false, false]);
  const cited = turn.citations.find(({ n }) => n === turn.sentences[0].citations[0]);
  expect(cited).toMatchObject({
    path: join(docs, "sales.csv"),
    rows: [2, 901],
    quote: "Order | Region | Sales",
  });
  expect(await lectern.call("replay", { traceId: turn.traceId })).toMatchObject({ same: true });

  const typedIn = await use("What are the total sales?", code("1000 + 1001 + 1002"), {
    answer: "Total sales are $3,003.",
  });
  expect(typedIn).toMatchObject({ step: { outcome: "failed" }, sentences: [{ supported: false }] });

  const scoped = await use("Calculate the rent", code('table("sales.csv").length'), {
    in: join(docs, "lease.txt"),
  });
  expect(scoped.step.observation).toMatch(/no document called sales.csv/);

  // Bare digits could turn up in an id or a time.
  const chat = async () => JSON.stringify(await lectern.call("chat", { chatId: turn.chatId }));
  expect(await chat()).toContain("434,550");
  await lectern.call("clearQuotations", { paths: [join(docs, "sales.csv")] });
  expect(await chat()).not.toMatch(/434,550|North/);
});

test("a model without native calls is made to compute a long sheet's total", async () => {
  const { use, ask, server } = await agentWithUser({
    models: [{ name: "scripted" }],
    files: { "sales.csv": SALES },
  });
  const call = { name: "run_code", arguments: { code: "table().reduce((sum, row) => sum + row.Sales, 0)" } };
  const turn = await use("What are the total sales?", JSON.stringify(call), {
    answer: "Total sales are $1,304,550.",
  });
  expect(server.requests[0].format.anyOf).toMatchObject([{ properties: { name: { const: "run_code" } } }]);
  expect(promptOf(server.requests[0]).match(/\] sales.csv/g)).toHaveLength(1);
  expect(turn.sentences).toMatchObject([{ supported: true }]);

  server.replies = [JSON.stringify(call).replace("row.Sales", "row.Cost"), JSON.stringify(call), "Done."];
  await ask("What are the total sales?");
  expect(server.requests.slice(2).map(({ format }) => Boolean(format))).toEqual([true, true, false]);
});

test("computed figures are matched in Chinese too, each to its own line", async () => {
  const rows = ORDERS.map(([id, , sales], i) => [id, ["华北", "华南", "西南"][i % 3], sales].join());
  const { use } = await agentWithUser({ files: { "订单.csv": ["单号,地区,销售额", ...rows].join("\n") } });
  const sums =
    'table("订单.csv").reduce((all, row) => ({ ...all, [row.地区]: (all[row.地区] ?? 0) + row.销售额 }), {})';
  const answer = "华北的总销售额是434,550元。华南的总销售额是435,150元。";
  const { sentences } = await use("各地区的总销售额是多少？", code(sums), { answer });
  expect(sentences.map(({ supported }) => supported)).toEqual([true, false]);
});

test("a model without native calls computes what no search finds, and its prompt starts as ever", async () => {
  const { use, server } = await agentWithUser({ models: [{ name: "scripted" }] });
  const written = (code) =>
    `<tool_call>${JSON.stringify({ name: "run_code", arguments: { code } })}</tool_call>`;
  const turn = await use("What is 1234 * 5678?", written("1234 * 5678"), {
    answer: "1234 * 5678 is 7,006,652.",
  });
  expect(turn).toMatchObject({ found: true, tools: ["run_code"], sentences: [{ supported: true }] });
  expect(await use("What is 1234 * 5678?", "It is 7,000,001.")).toMatchObject({ found: false });

  const yearly = await use("Calculate the yearly rent", written("1577 * 12"), {
    answer: "The yearly rent is 18,924 euros.",
  });
  expect(yearly).toMatchObject({
    sentences: [{ supported: true }],
    citations: [{ quote: expect.stringContaining("1,577") }],
  });
  await use("How much is the rent?", "It is 1,577 euros.");
  expect(server.requests[0].messages[0]).toEqual(server.requests.at(-1).messages[0]);
  expect(promptOf(server.requests.at(-1))).not.toMatch(/run_code|Today|skill/);
});

test.each([
  ["printed beside a table", 'table("sales.csv"); print("Yearly rent: 20,500")', "20,500", false],
  ["printed beside a real one", "({ months: 1577 * 12, yearlyRent: 20500 })", "20,500", false],
  ["printed, though it looks like a year", 'table("sales.csv"); 1950', "1950", false],
  [
    "computed, and printed beside its input",
    'print("Yearly rent at", 1577, "is", 1577 * 12)',
    "18,924",
    true,
  ],
  ["small, and printed in a string", 'table("sales.csv"); print("Yearly rent: 7")', "7", false],
  ["small, and printed by itself", 'table("sales.csv"); print("Yearly rent", 7)', "7", false],
  ["small, and only assigned", 'table("sales.csv"); const rent = 7; rent', "7", false],
  ["small, and computed in a template", '`Yearly rent: ${table("sales.csv").slice(0, 7).length}`', "7", true],
  [
    "small, and also looked for",
    'table("sales.csv").slice(0, 2).filter((row) => row.Region !== "2").length',
    "2",
    true,
  ],
  ["small, and also in a comment", "// Don't take over 5\ntable('sales.csv').slice(0, 5).length", "5", true],
  ["a count that is also in the code", 'table("sales.csv").slice(0, 2).length', "2", true],
])("whether a figure is supported that is %s", async (_, text, figure, supported) => {
  const { use } = await agentWithUser({ files: { ...DOCUMENTS, "sales.csv": SALES } });
  const answer = `The yearly rent is ${figure} euros.`;
  expect(await use("Calculate the yearly rent", code(text), { answer })).toMatchObject({
    step: { outcome: "ok" },
    sentences: [{ supported }],
  });
});

test.each([
  ["console.log(7000001)", "The parcel weighs 7,000,001 grams."],
  ["7", "The parcel weighs 7 grams."],
  ["1700 * 13", "The parcel weighs 22,100 grams."],
  ['print("The parcel is heavy")', "The parcel is heavy."],
])(
  "code that takes nothing from the question or the documents supports nothing: %s",
  async (text, answer) => {
    const { use } = await agentWithUser();
    expect(await use("Calculate what the parcel weighs", code(text), { answer })).toMatchObject({
      step: { outcome: "ok" },
      sentences: [{ supported: false }],
    });
  },
);

test("code has limits, no way out, and errors that say how to mend it", async () => {
  const { use, lectern } = await agentWithUser({ files: { ...DOCUMENTS, "sales.csv": SALES } });
  const result = async (text) => (await use("Calculate the rent", code(text))).step.observation;
  expect(await result("[typeof require, typeof process, typeof fetch, typeof std, typeof os].join()")).toBe(
    Array(5).fill("undefined").join(),
  );
  expect(await result('await import("node:fs")')).toMatch(/^Error: .*could not load module/);
  expect(
    await result('const [hit] = await search("boiler"); console.log(0.1 + 0.2); return hit.text'),
  ).toMatch(/^0.3\n(Boiler log\s+)?The boiler was serviced/);
  expect(await result("table().map((row) => row.Amount)")).toContain(
    'no column "Amount". The columns are ["Order","Region","Sales"]',
  );
  const loop =
    "const rows = table(); let n = {};\nfor (const { Region } of rows)\n  n[Region] = (n[Region] ?? 0) + 1;";
  expect(await result(loop)).toMatch(/rows.\nNorth: 300\nSouth: 300\nWest: 300$/);
  expect(await result(`${loop}\nn.West; // the west`)).toMatch(/rows.\n300$/);
  expect(await result("for (;;) console.log('more')")).toMatch(/^more\n[^]{0,9000}…/);
  expect(await result("const all = []; for (;;) all.push(new ArrayBuffer(1e8))")).toMatch(/more than 512 MB/);
  expect(await result("(function deep() { deep(); })()")).toMatch(/^Error: .*stack/);
  await lectern.call("configure", { toolTimeout: 0.5 });
  expect(await result("for (;;);")).toBe("Error: It did not finish in 0.5 seconds.");
});

test("the date is told only where it matters", async () => {
  const { use, server, lectern } = await agentWithUser({ models: [{ name: "scripted" }] });
  server.replies = (request) => `Today is ${/now (\w+, \d+ \w+ \d+)/.exec(promptOf(request))[1]}.`;
  const turn = await lectern.call("ask", { question: "What is today's date?" });
  expect(turn).toMatchObject({
    found: true,
    answer: expect.stringContaining(String(new Date(turn.askedAt).getFullYear())),
  });
  expect(turn.sentences).toMatchObject([{ supported: true }]);
  expect(await use("Who won the match yesterday?", "Rovers.")).toMatchObject({ found: false });
  expect(server.requests.map(offeredIn)).toEqual([[]]);
});

test("a workbook gives stored values, not rounded ones, and no totals", async () => {
  const sheet = utils.aoa_to_sheet([
    ["Sales report"],
    [],
    ["Day", "Item", "Price", "Paid"],
    [{ t: "n", v: 46388, z: "d/m/yy" }, "a | b", { t: "n", v: 1234.567, z: "#,##0" }, true],
    [{ t: "n", v: 46389, z: "d/m/yy" }, "c", "n/a", false],
    [{ t: "n", v: 46390, z: "d/m/yy" }, "d", "1,200", false],
    ["Total", null, 2434.567],
  ]);
  expect(await readRecords(write(utils.book_new(sheet, "Q1"), { type: "buffer" }))).toMatchObject([
    {
      sheet: "Q1",
      columns: ["Day", "Item", "Price", "Paid"],
      rows: [
        ["2027-01-01", "a | b", 1234.567, true],
        ["2027-01-02", "c", null, false],
        ["2027-01-03", "d", 1200, false],
      ],
      totals: [7],
    },
  ]);
});

test("a column of text decides as a whole what its numbers are", async () => {
  const { columns, rows } = await recordsOf(
    "城市;邮编;金额;比例;盈亏\n北京;01234;1.200;16%;($5.50)\n上海;20000;3,5;-;+7\n合计;;;;1.5",
  );
  expect(columns).toEqual(["城市", "邮编", "金额", "比例", "盈亏"]);
  expect(rows).toEqual([
    ["北京", "01234", 1200, 0.16, -5.5],
    ["上海", "20000", 3.5, null, 7],
  ]);
  expect(await recordsOf("Amount\n5\n6")).toMatchObject({ columns: ["Amount"], rows: [[5], [6]] });
});

test("a table that was saved with its Markdown fence has no more rows for it", async () => {
  const table = "Item,Price\npen,2\nink,5";
  const { columns, rows } = await recordsOf(table);
  expect(await recordsOf(`\`\`\`csv\n${table}\n\`\`\`\n`)).toMatchObject({ columns, rows, span: [3, 4] });
});

test("amounts come back as they were written, in either style", async () => {
  const amounts = fc.array(
    fc.integer({ min: -1e11, max: 1e11 }).map((cents) => cents / 100),
    { minLength: 1 },
  );
  const property = fc.asyncProperty(
    amounts,
    fc.constantFrom("en", "de", "fr", "en-IN"),
    async (values, locale) => {
      const lines = values.map(
        (value) => `x\t${value.toLocaleString(locale, { style: "currency", currency: "EUR" })}`,
      );
      expect((await recordsOf(["Name\tAmount", ...lines].join("\n"))).rows.map(([, value]) => value)).toEqual(
        values,
      );
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 200 });
});

const formula = (f, v) => ({ t: "n", f, v });
const workbookOf = (rows) => write(utils.book_new(utils.aoa_to_sheet(rows), "S"), { type: "buffer" });

test.each([
  [
    "Excel's subtotals",
    "Region,Rep,Sales\nNorth,A,10\nNorth,B,20\nNorth Total,,30\nSouth,C,5\nSouth Total,,5\nGrand Total,,35",
  ],
  [
    "Chinese ones",
    "序号,地区,产品,金额\n1,华北,甲,10\n2,华北,乙,20\n,华北,小计,30\n3,华南,丙,5\n,华南 汇总,,5\n4,合计,,35\n制表人：张三,,审核：李四,",
  ],
  ["a total with no label", "Item,Cost\na,10\nb,20\nc,5\n,35"],
  ["a named total and a note", "Item,Cost\na,10\nb,20\nc,5\nTotal cost,35\nSource: the ledger"],
  ["a repeated header", "Item,Cost\na,10\nb,20\nItem,Cost\nc,5"],
  ["a company called Total", "Company,Country,Sales\nShell,UK,10\nTotal,France,20\nEni,Italy,5"],
  [
    "formulas",
    workbookOf([
      ["Item", "Cost"],
      ["a", 10],
      ["b", 20],
      ["c", 5],
      ["Year", formula("SUM(B2:B4)", 35)],
      ["Mean", formula("AVERAGE(B2:B4)", 11.7)],
    ]),
  ],
  [
    "sums of another column",
    workbookOf([
      ["Item", "Cost", "All"],
      ["a", 10, formula("SUM(B2:B2)", 10)],
      ["b", 20, formula("SUBTOTAL(9,B3:B3)", 20)],
      ["c", 5, formula("SUM(B4:B4)", 5)],
    ]),
  ],
])("each entry counts once, with %s", async (_, file) => {
  expect((await recordsOf(file)).rows.map((row) => row.at(-1))).toEqual([10, 20, 5]);
});

test.each([
  ["an amount that is the sum of others by chance", "Region,Sales\nNorth,10\n,20\n,30", [10, 20, 30]],
  ["a product called Total", "Order,Product,Count\nA,Soap,1\nB,Gel,1\nC,Colgate Total,2", [1, 1, 2]],
  ["Chinese units", "姓名,金额\n张三,1.5万\n李四,２亿元\n王五,8000", [15_000, 2e8, 8000]],
  ["codes and a minus behind", "Item,Cost\na,USD 10\nb,20 USD\nc,5.50-", [10, 20, -5.5]],
  ["points between thousands", "Name;Betrag\na;1.200\nb;3.500\nc;800", [1200, 3500, 800]],
  ["three decimals", "Name,Kg\na,1.200\nb,3.505\nc,800.000", [1.2, 3.505, 800]],
])("a column is read with %s", async (_, file, amounts) => {
  expect((await recordsOf(file)).rows.map((row) => row.at(-1))).toEqual(amounts);
});

test("the user is told what may make a total wrong, and the model the unit", async () => {
  const files = {
    "costs.csv":
      "Item,Cost,Room\na,$10,1\nb,TBD,2\nc,€20,Hall\nd,#REF!,4\nTotal cost,99,\n\nItem,Cost,Room\ne,5,1",
    "销售.csv": "单位：万元\n地区,销售额\n华北,15\n华南,20\n合计,35",
  };
  const { use } = await agentWithUser({ files });
  const sum = (file, column) => code(`table("${file}").reduce((sum, row) => sum + (+row.${column} || 0), 0)`);
  expect((await use("What is the total cost?", sum("costs.csv", "Cost"))).notices).toEqual([
    "costs.csv: Counted, though labelled as totals: row 6.",
    "costs.csv: Text, an error or an uncalculated formula stands for an amount in rows 3, 5.",
    "costs.csv: Its amounts are in more than one currency, and were not converted.",
    "costs.csv: Other tables with the same columns, which were not counted: 1.",
  ]);
  const turn = await use("总销售额是多少？", sum("销售.csv", "销售额"), { answer: "总销售额是35万元。" });
  expect(turn.step.observation).toContain("2 rows, 单位：万元.");
  expect(turn).toMatchObject({
    notices: ["销售.csv: Left out as totals: row 5."],
    sentences: [{ supported: true }],
  });
});
