import { asTitle } from '../labels/columns.ts';
import { words, type Profile } from './profile.ts';

/**
 * What a column of numbers holds, which says how it may be combined:
 * - a `flow`, such as sales, adds up over things and over time;
 * - `money`, known only by its currency sign, is a flow unless each thing has one for each period;
 * - `rainfall` adds up over time, but not over places;
 * - a `stock`, such as a population, adds up over things at one moment only;
 * - a `count` is one or the other, as the table's shape tells;
 * - a `score` or a `reading`, such as a rating or a price, never adds up.
 */
export type Quantity =
  'flow' | 'money' | 'rainfall' | 'stock' | 'count' | 'score' | 'reading' | 'unknown';

const SCORE = words('score rating star satisfaction nps csat grade');
const READING = words(`
  price rate ratio percent percentage perc pct avg average mean median min max age temp temperature
  humidity pressure speed wind latency duration ms height weight length width depth mass level per
  margin discount salary wage cpu memory load open high low close expectancy magnitude index share
  probability
`);
/** How long each thing took, unlike hours worked. */
const WAIT =
  /\b(time|hours|days|minutes) (to|until|open|late)\b|\b(resolution|response|wait|lead) (time|hours)\b/;
const STOCK = words(`
  population pop people balance headcount inventory stock hand mrr arr subscriber follower member
  user employee staff unemployed unemployment employment backlog active outstanding asset debt
  capacity
`);
const RUNNING_TOTAL = words('cumulative accumulated ytd');
/** These make a level even of money: `Balance amount`, `Recurring revenue`. */
const MONEY_LEVEL = words('balance recurring worth');
const FOR_ONE = /\b(unit|item) (cost|value|amount)\b|\beach$/;
const MONEY = words(`
  revenue sale amount profit spend spent cost expense gmv budget payment fee gross takings turnover
  donation umsatz betrag kosten montant ventes importe ventas
`);
/** Too loose to mean money without a currency sign. */
const CHANGES_HANDS = words('total income earning tip paid commission receipt charge debit credit');
const HEADLINE = words('revenue sale amount total close overall mrr');
const FLOW = words(`
  quantity qty unit sold volume visit order production generation
  consumption usage hours death birth signup click session view download menge anzahl
`);
const BUDGET_LINE = words(`
  rent salary salaries wage payroll advertising ad travel utilities insurance software fuel repair
  training supplies groceries mortgage revenue sale cost expense fee miete gehälter loyer salaire
`);
const INCOME_LINE = /\b(revenue|income|turnover|sale)s?\b/;
const ALL_INCOME = /^((net|total) )?(revenues?|income|turnover)$/;
/** Worked out from other lines, or not money at all. */
const LINE_APART =
  /^((gross|net|operating) )?(profit|margin)\b|^(net income|ebit(da)?|headcount|nps|csat)$/;
const RAINFALL = words('precipitation rain rainfall snowfall');
const DEAL = words('deal opportunity contract invoice order stage');
const COUNT = words('count number total');
/** Names that say nothing of what is measured: `Value`, or a wide table's `2024`. */
const NAMELESS = /^(value|(19|20)\d\d( (\d\d|q[1-4]))?)$/;
const PLURAL = /^\p{L}+( \p{L}+)?(?<![siu]|\b(day|week|month|year|minute|second|lb))s$/u;
/** Ratings run to ten at most, so smaller numbers may be one. */
const TOP_OF_SCALE = 10;

export function isNameless({ name }: Pick<Profile, 'name'>): boolean {
  return NAMELESS.test(name);
}

/** Whether rows with these labels are the lines of a budget. */
export function areBudgetLines(labels: string[]): boolean {
  const found = labels.filter((label) => BUDGET_LINE.test(label.toLowerCase())).length;
  return found >= Math.max(2, labels.length / 5);
}

/** Whether these lines have no sum, as the revenue, costs and profit of a statement have none. */
export function areUnlikeLines(labels: string[]): boolean {
  const names = labels.map((label) => label.toLowerCase());
  const isCost = (name: string): boolean =>
    /\bcosts?\b/.test(name) ||
    (BUDGET_LINE.test(name) && !INCOME_LINE.test(name) && !/\bfees?\b/.test(name));
  return (
    (names.some((name) => ALL_INCOME.test(name)) && names.some(isCost)) ||
    (names.some((name) => LINE_APART.test(name)) && names.some((name) => MONEY.test(name)))
  );
}

/** `Budget` for `Office budget 2026`. Only the last word says it: `Sales team` holds no sales. */
export function measureNamedIn(title: string): string | undefined {
  const last = title
    .toLowerCase()
    .split(/\bby\b/)[0]
    ?.match(/\p{L}{3,}/gu)
    ?.findLast((word) => !/^(final|draft|copy|new)$/.test(word));
  return last && [MONEY, FLOW, STOCK].some((it) => it.test(last)) ? asTitle(last) : undefined;
}

function isMoney({ column, name }: Profile): boolean {
  return column.format?.style === 'currency' || MONEY.test(name);
}

/** "Parcels" or "Votes", with whole numbers that are no scale. */
function countsThings({ name, values }: Profile): boolean {
  const isScale = values.length >= 20 && values.every((value) => Number(value) <= TOP_OF_SCALE);
  return PLURAL.test(name) && values.every(Number.isInteger) && !isScale;
}

/** `subject` is the words around the column, which say what a nameless one holds. */
export function quantityOf(it: Profile, subject = ''): Quantity {
  const { name, column } = it;
  const style = column.format?.style;
  if (SCORE.test(name)) return 'score';
  if (RUNNING_TOTAL.test(name)) return 'stock';
  if (style === 'percent' || name.includes('%') || WAIT.test(name)) return 'reading';
  if (FOR_ONE.test(name)) return 'reading';
  if (!/\btotal\b/.test(name) && (READING.test(name) || style === 'duration')) return 'reading';

  const said = isNameless(it) ? subject : name;
  if (isNameless(it) && READING.test(subject)) return 'reading';
  if (MONEY_LEVEL.test(name) || (STOCK.test(said) && !MONEY.test(name))) return 'stock';
  if (MONEY.test(said) || FLOW.test(said)) return 'flow';
  if (DEAL.test(said) && name.endsWith('value')) return 'flow';
  if (isMoney(it)) return isNameless(it) || CHANGES_HANDS.test(name) ? 'flow' : 'money';
  if (RAINFALL.test(name)) return 'rainfall';
  return COUNT.test(name) || countsThings(it) ? 'count' : 'unknown';
}

const INTEREST: Record<Quantity, number> = {
  flow: 4,
  money: 4,
  rainfall: 4,
  stock: 3.5,
  score: 3.2,
  count: 3,
  unknown: 3,
  reading: 3,
};

/** How likely the column is to be what the table is about. */
export function interestOf(it: Profile): number {
  const quantity = quantityOf(it);
  const bonus =
    (isMoney(it) || /(value|total)$/.test(it.name) ? 3 : 0) + (HEADLINE.test(it.name) ? 1 : 0);
  const isConstant = it.values.length > 1 && it.distinct === 1;
  const mayBeCode = quantity === 'unknown' && it.distinct <= TOP_OF_SCALE && it.values.length >= 20;
  const interest =
    mayBeCode || RUNNING_TOTAL.test(it.name)
      ? 2
      : INTEREST[quantity] + (quantity === 'reading' ? bonus / 8 : bonus);
  return interest * it.filled * (isConstant ? 0.1 : 1);
}
