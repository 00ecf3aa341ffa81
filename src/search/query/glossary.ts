/**
 * People ask for a measure by its everyday name, but a financial statement prints only the lines that it is
 * worked out from. Each entry is `what people say, or say: the lines`.
 */
const GLOSSARY = `
  balance sheet, financial position: total assets, total liabilities, total current assets
  income statement, profit and loss, p&l: statements of operations, statements of income, statements of earnings, net income
  cash flow statement, statement of cash flows: operating activities, investing activities, financing activities
  top line, revenue, sales: net sales, total revenue
  bottom line, net profit, net margin, profit margin: net income, net earnings
  cogs, cost of goods sold: cost of sales, cost of revenue, cost of goods sold
  gross margin: gross profit, cost of sales, cost of revenue
  operating margin, operating profit, ebit: operating income, income from operations
  ebitda: operating income, depreciation and amortization
  d&a: depreciation and amortization
  sg&a, overheads: selling general and administrative
  r&d: research and development
  eps: earnings per share, per share diluted
  tax rate, tax burden: provision for income taxes, income tax expense, before income taxes
  interest coverage, times interest earned: interest expense, operating income
  capex, capital expenditure, capital spending, capital intensity: purchases of property, additions to property, capital expenditures
  free cash flow, fcf: provided by operating activities, purchases of property, additions to property
  operating cash flow, cash from operations, cash flow from operations: provided by operating activities
  buyback, buy back: repurchases of common stock, treasury stock
  payout ratio, retention ratio: dividends paid, net income
  pp&e, ppe, fixed asset: property and equipment net, property plant and equipment
  working capital, current ratio, liquidity ratio: total current assets, total current liabilities
  quick ratio, acid test: cash and cash equivalents, accounts receivable, total current liabilities
  cash ratio: cash and cash equivalents, total current liabilities
  inventory turnover, days inventory, dio: inventories, cost of sales, total current assets
  receivables turnover, days sales outstanding, dso: accounts receivable, total current assets, net sales
  payables turnover, days payable, dpo: accounts payable, cost of sales, total current liabilities
  cash conversion cycle: inventories, accounts receivable, accounts payable, cost of sales
  asset turnover: total assets, net sales, total revenue
  return on assets, roa: net income, net earnings, total assets
  return on equity, return on average equity, roe: net income, net earnings, total stockholders equity, total shareholders equity, total equity
  capital employed, invested capital, roce, roic: operating income, total assets, total current liabilities
  book value, net worth, common equity, shareholders equity, stockholders equity: total stockholders equity, total shareholders equity, total equity
  total debt, net debt, debt ratio, leverage ratio, gearing, borrowings: long-term debt, current portion, total liabilities
  debt to equity: long-term debt, total liabilities, total stockholders equity, total shareholders equity
  headcount, workforce: employees
  营收, 销售额: 营业收入
  净利率, 赚了: 净利润, 营业收入
  毛利: 营业收入, 营业成本
  资产负债率, 杠杆率: 负债合计, 资产总计
  流动比率, 营运资金, 营运资本: 流动资产合计, 流动负债合计
  速动比率: 流动资产合计, 存货, 流动负债合计
  存货周转: 存货, 营业成本
  资本支出, 资本开支: 购建固定资产
  经营现金流, 自由现金流: 经营活动产生的现金流量净额
  净资产, 股东权益: 所有者权益合计, 股东权益合计`;

let entries: { names: string[]; lines: string[] }[] | undefined;

/** The statement lines behind each measure that a question names. `keysOf` reduces names as the question was reduced. */
export function relatedPhrases(questionKeys: string, keysOf: (text: string) => string): string[] {
  entries ??= GLOSSARY.trim()
    .split("\n")
    .map((entry) => {
      const [names, lines] = entry.split(": ").map((list) => list.trim().split(", ")) as [string[], string[]];
      return { names: names.map(keysOf), lines };
    });
  return [
    ...new Set(
      entries.flatMap(({ names, lines }) => (names.some((name) => questionKeys.includes(name)) ? lines : [])),
    ),
  ];
}
