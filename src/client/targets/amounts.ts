import type { Calendar, TimeUnit } from '../../model/calendar.ts';
import { add, divide, multiply } from '../../model/decimal.ts';
import type { Nature } from '../../model/measure.ts';
import type { Span } from '../../model/period.ts';
import { quotaPeriodAt, type Quota } from '../../model/quotas.ts';
import { workingDaysIn } from '../../model/working-days.ts';

/** A year of hours fits. */
const MAX_PERIODS = 10_000;

/** How much of one of the target's periods a span covers. */
export interface Share {
  start: number;
  part: number;
  whole: number;
  /** A period with no working day needs no quota. */
  isOff: boolean;
}

export function sharesOf(
  span: Span,
  per: TimeUnit,
  calendar: Calendar,
  byWorkingDays: boolean,
): Share[] | undefined {
  const shares: Share[] = [];
  for (let time = span.start; time < span.end;) {
    if (shares.length === MAX_PERIODS) return undefined;
    const period = quotaPeriodAt(time, per, calendar);
    const covered = { start: time, end: Math.min(period.end, span.end) };
    const isOff = workingDaysIn(period, calendar) === 0;
    const length = (it: Span): number =>
      byWorkingDays && !isOff ? workingDaysIn(it, calendar) : it.end - it.start;
    shares.push({ start: period.start, part: length(covered), whole: length(period), isOff });
    time = period.end;
  }
  return shares;
}

export type Amount =
  | { kind: 'known'; amount: number }
  | { kind: 'missing'; starts: number[] }
  | { kind: 'duplicate'; quota: Quota }
  | { kind: 'several' };

/** Some quotas, of one group or of many, as one target. */
export class Amounts {
  readonly #nature: Nature;
  /** Quotas that hold for every period are under no start. */
  readonly #byStart = new Map<number | undefined, Quota[]>();

  constructor(quotas: readonly Quota[], nature: Nature) {
    this.#nature = nature;
    for (const quota of quotas) {
      const others = this.#byStart.get(quota.start);
      if (others) others.push(quota);
      else this.#byStart.set(quota.start, [quota]);
    }
  }

  over(shares: readonly Share[]): Amount {
    const always = this.#byStart.get(undefined);
    const covered = shares.map((it) => ({
      ...it,
      quotas: always ?? this.#byStart.get(it.start) ?? [],
    }));
    const quotas = always ?? covered.flatMap((it) => it.quotas);
    const duplicate = quotas.find((it) => it.duplicate);
    if (duplicate) return { kind: 'duplicate', quota: duplicate };
    const missing = covered.filter((it) => it.quotas.length === 0 && !it.isOff);
    if (missing.length > 0 || quotas.length === 0)
      return { kind: 'missing', starts: missing.map(({ start }) => start) };

    if (this.#nature === 'total') {
      const parts = covered.map(({ quotas: own, part, whole }) => {
        const sum = own.reduce((total, it) => add(total, it.sum), 0);
        return part === whole ? sum : divide(multiply(sum, part), whole);
      });
      return { kind: 'known', amount: parts.reduce(add, 0) };
    }
    const { level, rows } = quotas[0]!;
    const isOne =
      quotas.length === 1 &&
      rows === 1 &&
      shares.length === 1 &&
      shares[0]!.part === shares[0]!.whole;
    const isAgreed = this.#nature === 'level' && quotas.every((it) => it.level === level);
    return level !== undefined && (isOne || isAgreed)
      ? { kind: 'known', amount: level }
      : { kind: 'several' };
  }
}
