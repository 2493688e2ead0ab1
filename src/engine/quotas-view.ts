import type { Calendar } from '../model/calendar.ts';
import { add } from '../model/decimal.ts';
import { matchKey } from '../model/match-key.ts';
import { instantOf, type Span } from '../model/period.ts';
import { quotaPeriodAt, type Quota, type QuotasQuery, type QuotasResult } from '../model/quotas.ts';
import type { Cell } from '../model/row.ts';
import { Zone } from '../model/zone.ts';
import { TIMES, type Scope } from './scope.ts';
import { filterSelector } from './selector.ts';
import type { Vector } from './store/vector.ts';
import type { View } from './view.ts';

/** A quota sheet seldom changes, so it is summed afresh whenever it does. */
export class QuotasView implements View {
  readonly #query: QuotasQuery;
  readonly #scope: Scope;
  #result: QuotasResult | undefined;

  constructor(query: QuotasQuery, scope: Scope) {
    this.#query = query;
    this.#scope = scope;
    this.#result = sumQuotas(query, scope);
  }

  add(): boolean {
    this.#result = undefined;
    return true;
  }

  remove(): boolean {
    return this.add();
  }

  result(): QuotasResult {
    return (this.#result ??= sumQuotas(this.#query, this.#scope));
  }
}

function sumQuotas(query: QuotasQuery, scope: Scope): QuotasResult {
  const { store } = scope.columnSet;
  const amounts = scope.vector(query.column, ['number']);
  const matched = query.matched.map((id) => scope.vector(id));
  const groups = query.groupBy === undefined ? undefined : scope.vector(query.groupBy);
  const others = [...store.vectors.keys()]
    .filter((id) => id !== query.column)
    .map((id) => scope.vector(id));
  const dating =
    query.dateColumn === undefined ? undefined : datingOf(query.dateColumn, query, scope);
  const range =
    query.range && query.dateColumn ? scope.range(query.dateColumn, query.range) : undefined;
  const select = filterSelector(query.filter, scope);

  const quotas = new Map<string, Quota>();
  const owners = new Map<string, NonNullable<QuotasResult['repeated']>>();
  const seenRows = new Set<string>();
  let [rowCount, incompleteRows] = [0, 0];
  const slots = Array.from(select(store.ids.indexes()));
  for (const slot of slots.sort((a, b) => store.ids.keyAt(a) - store.ids.keyAt(b))) {
    const period = dating?.periodOf(slot);
    if (period && range && (period.end <= range.start || period.start >= range.end)) continue;
    const amount = amounts.at(slot);
    rowCount++;
    if (Number.isNaN(amount) || (dating && !period)) {
      incompleteRows++;
      continue;
    }

    const start = period?.start;
    const cellsIn = (vectors: Vector[]): Cell[] => vectors.map((it) => it.cellAt(slot));
    const named = (cells: Cell[]): string => JSON.stringify([start, ...cells.map(matchKey)]);
    const key = groups?.cellAt(slot) ?? null;
    const quota = entry(quotas, named([key]), { key, start, sum: 0, rows: 0, level: amount });
    quota.sum = add(quota.sum, amount);
    quota.rows++;
    if (quota.level !== amount) quota.level = undefined;

    const cells = cellsIn(matched);
    const row = named([...cells, ...cellsIn(others)]);
    if (seenRows.has(row)) quota.duplicate ??= cells;
    else entry(owners, named(cells), { cells, start, rows: 0 }).rows++;
    seenRows.add(row);
  }

  const repeated = [...owners.values()].filter(({ rows }) => rows > 1);
  return {
    kind: 'quotas',
    quotas: [...quotas.values()],
    fiscalYearStart: dating ? dating.calendar.fiscalYearStart : scope.clock.fiscalYearStart,
    incompleteRows,
    repeated: repeated.length * 2 < owners.size ? repeated[0] : undefined,
    rowCount,
  };
}

function entry<Value>(map: Map<string, Value>, key: string, fresh: Value): Value {
  if (!map.has(key)) map.set(key, fresh);
  return map.get(key)!;
}

interface Dating {
  calendar: Calendar;
  periodOf: (slot: number) => Span | undefined;
}

/** A sheet whose rows all begin calendar quarters or years means those, whatever the fiscal year. */
function datingOf(column: string, { per }: QuotasQuery, scope: Scope): Dating {
  const dates = scope.vector(column, TIMES);
  const zone = Zone.named(scope.clock.timeZone);
  const values = new Set(Array.from(scope.columnSet.store.ids.indexes(), (it) => dates.at(it)));
  values.delete(NaN);
  const times = [...values].map((it) => [it, instantOf(String(dates.decode(it)), zone)] as const);

  const plain = { ...scope.clock, fiscalYearStart: 1 };
  const isPlain = times.every(([, time]) => quotaPeriodAt(time, per, plain).start === time);
  const calendar = isPlain ? plain : scope.clock;
  const periods = new Map(times.map(([it, time]) => [it, quotaPeriodAt(time, per, calendar)]));
  return { calendar, periodOf: (slot) => periods.get(dates.at(slot)) };
}
