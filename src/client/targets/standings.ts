import type { Clock } from '../../model/calendar.ts';
import { add, divide, subtract } from '../../model/decimal.ts';
import { instantOf, resolveRange, type Span } from '../../model/period.ts';
import { quotaPeriodAt, type Quota, type QuotasResult } from '../../model/quotas.ts';
import type { Mark, SummaryResult } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';
import type { Standing } from '../../model/standing.ts';
import { Zone } from '../../model/zone.ts';
import type { Results } from '../../widgets/contract.ts';
import { asNumber } from '../../widgets/labels/format-value.ts';
import { bucketSpan } from '../../widgets/results/buckets.ts';
import { judgeProgress, judgeThresholds } from '../../widgets/results/goal.ts';
import { summaryOf } from '../../widgets/results/groups.ts';
import type { Doubt } from '../boards/doubt.ts';
import { Amounts, sharesOf, type Amount, type Share } from './amounts.ts';
import { joinOuter, otherOf, rank } from './groups.ts';
import { MAX_TARGET_GROUPS, type TargetPlan } from './plan.ts';
import { SheetDoubts } from './sheet-doubts.ts';

/** A stretch of time, as shares of the target's periods. */
interface Stretch {
  all: Share[];
  /** Up to now, while it is running and the clock is being followed. */
  elapsed?: Share[];
  isOver: boolean;
  isToCome: boolean;
}

/** What is measured, and the part of it that is not dated in the future. */
type Actual = [value: Cell | undefined, soFar: Cell | undefined];

/** For rows with no dates, which stand against the target once. */
const TIMELESS: Stretch = {
  all: [{ start: 0, part: 1, whole: 1, isOff: false }],
  isOver: false,
  isToCome: false,
};

function overlap(...spans: Span[]): Span {
  return {
    start: Math.max(...spans.map((it) => it.start)),
    end: Math.min(...spans.map((it) => it.end)),
  };
}

/** Sets a widget's results against its metric's target. */
export class Standings {
  readonly #plan: TargetPlan;
  readonly #results: Results;
  readonly #main: SummaryResult;
  readonly #sheet: QuotasResult;
  readonly #quotas: Quota[];
  readonly #clock: Clock;
  readonly #words: SheetDoubts;
  readonly #doubts: Doubt[] = [];

  constructor(plan: TargetPlan, results: Results, sheet: QuotasResult, clock: Clock) {
    const { target, name } = plan.aim;
    this.#plan = plan;
    this.#results = results;
    this.#main = summaryOf(results)!;
    this.#sheet = sheet;
    this.#quotas =
      'value' in target
        ? [{ key: null, sum: target.value, level: target.value, rows: 1 }]
        : sheet.quotas;
    const { fiscalYearStart = clock.fiscalYearStart } = sheet;
    this.#clock = { ...clock, fiscalYearStart, now: this.#main.period?.now ?? clock.now };
    this.#words = new SheetDoubts(plan.sheet ?? { name }, target.per, this.#clock);
  }

  join(): { main: SummaryResult; doubt?: Doubt } {
    const { marks: kind, aim } = this.#plan;
    const span = this.#span();
    const stretch = span ? this.#stretchOf(span) : TIMELESS;
    const amounts = this.#amountsOf(this.#quotas);
    const soFar = summaryOf(this.#results, 'soFar');
    const value = this.#main.totals[aim.index];
    // Groups may each have a target, though together they have no single one.
    const isWanted = !kind || !stretch || amounts.over(stretch.all).kind !== 'several';
    const actual: Actual = [value, soFar ? soFar.totals[0] : value];
    const standing = isWanted ? this.#stand(actual, amounts, stretch) : undefined;

    const main = { ...this.#main };
    if (aim.hasTotal) {
      const { values, comparison } = this.#standing(
        { key: null, ...main, values: main.totals },
        standing,
      );
      Object.assign(main, { standing, totals: values, comparison });
    }
    if (kind === 'groups') Object.assign(main, this.#groups(stretch));
    else if (kind && span) main.marks = this.#times(span, amounts);
    if (main.standing || main.marks.some((mark) => mark.standing)) main.targeted = aim.index;
    else main.isUnjudged = true;
    const doubts = [...this.#doubts, this.#words.remark(this.#sheet)];
    return { main, doubt: doubts.find((it) => it?.note) ?? doubts[0] };
  }

  /** The query's period or, with none, all the periods that have rows or quotas. */
  #span(): Span | undefined {
    const { within, aim } = this.#plan;
    const ranges = within.map((it) => resolveRange(it, this.#clock) ?? { start: 0, end: 0 });
    const bounds = [...ranges, ...(this.#main.period ? [this.#main.period] : [])];
    if (bounds.length > 0) return overlap(...bounds);

    const extent = summaryOf(this.#results, 'extent');
    if (!extent) return undefined;
    const zone = Zone.named(this.#clock.timeZone);
    const times = [
      ...extent.totals.flatMap((cell) => (cell === null ? [] : instantOf(String(cell), zone))),
      ...new Set(this.#quotas.flatMap(({ start }) => start ?? [])),
    ].sort((a, b) => a - b);
    const around = (time = this.#clock.now): Span =>
      quotaPeriodAt(time, aim.target.per, this.#clock);
    return { start: around(times[0]).start, end: around(times.at(-1)).end };
  }

  #stretchOf(span: Span): Stretch | undefined {
    const { aim, settings } = this.#plan;
    const { now } = this.#clock;
    const shares = (end: number): Share[] | undefined =>
      sharesOf(
        { start: span.start, end },
        aim.target.per,
        this.#clock,
        settings.workingDays ?? true,
      );
    const all = shares(span.end);
    if (!all) this.#doubts.push(this.#words.tooLong());
    if (!all?.length) return undefined;
    const [isOver, isToCome] = [now >= span.end, now < span.start];
    const isRunning = !isOver && !isToCome && this.#main.period && this.#plan.followsPace;
    return { all, elapsed: isRunning ? shares(now) : undefined, isOver, isToCome };
  }

  #amountsOf(quotas: Quota[]): Amounts {
    return new Amounts(quotas, this.#plan.nature);
  }

  #stand(
    actual: Actual,
    amounts: Amounts,
    stretch: Stretch | undefined,
    whose?: Cell,
  ): Standing | undefined {
    if (!stretch) return undefined;
    const found = amounts.over(stretch.all);
    if (found.kind !== 'known') {
      this.#doubts.push(this.#doubtAbout(found, whose));
      return undefined;
    }

    const { nature } = this.#plan;
    const { amount: target } = found;
    const value = asNumber(actual[0]) ?? (nature === 'total' && !stretch.isToCome ? 0 : null);
    if (value === null || (stretch.isToCome && value === 0)) return { target };
    const figures = {
      target,
      percent: target > 0 ? divide(value, target) : undefined,
      difference: subtract(value, target),
    };
    const { direction } = this.#plan.aim;
    if (nature === 'level')
      return { ...figures, verdict: judgeThresholds(value, { direction, goodAt: target }) };

    const due = nature === 'total' && stretch.elapsed ? amounts.over(stretch.elapsed) : undefined;
    const expected = due?.kind === 'known' && target > 0 ? due.amount : 0;
    const soFar = asNumber(actual[1]) ?? 0;
    const pace = expected > 0 ? { elapsed: divide(expected, target), expected, soFar } : undefined;
    // With nothing due, as on days off, there is nothing to reach.
    if (target === 0 && direction === 'higher') return figures;
    const isFinal = nature === 'total' && stretch.isOver;
    return {
      ...figures,
      pace: isFinal ? figures.percent : pace && divide(soFar, expected),
      verdict: judgeProgress(value, target, direction, stretch.isOver, pace),
    };
  }

  #doubtAbout(found: Exclude<Amount, { kind: 'known' }>, whose?: Cell): Doubt {
    if (found.kind === 'several') return this.#words.notOne();
    if (found.kind === 'duplicate')
      return this.#words.duplicate(found.quota.duplicate!, found.quota.start);
    return this.#words.missing(this.#plan.quotas?.dateColumn ? found.starts : [], whose);
  }

  /** A total of nothing has come no way at all. */
  #withZero(values: Cell[], standing: Standing | undefined): Cell[] {
    const { aim, nature } = this.#plan;
    const isZero = nature === 'total' && standing?.difference !== undefined;
    return values.map((value, index) => (isZero && index === aim.index ? (value ?? 0) : value));
  }

  #actuals(): (mark: Mark) => Actual {
    const soFar = summaryOf(this.#results, 'soFar');
    const earned = new Map(soFar?.marks.map(({ key, values }) => [key, values[0]]));
    return ({ key, values }) => {
      const value = values[this.#plan.aim.index];
      return [value, soFar ? earned.get(key) : value];
    };
  }

  #standing(mark: Mark, standing: Standing | undefined): Mark {
    if (!standing) return mark;
    const { values, comparison } = mark;
    return {
      ...mark,
      standing,
      values: this.#withZero(values, standing),
      ...(comparison && {
        comparison: { ...comparison, current: this.#withZero(comparison.current, standing) },
      }),
    };
  }

  #groups(stretch: Stretch | undefined): Partial<SummaryResult> {
    const { asked, aim, quotas: query } = this.#plan;
    const isComplete = this.#main.groupCount <= MAX_TARGET_GROUPS;
    const actualOf = this.#actuals();
    const { marks, quotasOf } =
      query?.groupBy === undefined
        ? { marks: this.#main.marks, quotasOf: () => this.#quotas }
        : joinOuter(this.#main, this.#quotas, asked.measures, isComplete);
    const all = marks.map((mark) =>
      this.#standing(
        mark,
        this.#stand(actualOf(mark), this.#amountsOf(quotasOf(mark)), stretch, mark.key),
      ),
    );
    const { unit, top, other } = asked.groupBy[0]!;
    if (unit) return { marks: all };

    const [shown, rest] = rank(all, this.#plan);
    const hasOther = other === true && rest.length > 0 && isComplete;
    if (hasOther) {
      const together = otherOf([shown, rest], asked.measures, summaryOf(this.#results, 'top'));
      const soFar = rest.reduce((sum, mark) => add(sum, asNumber(actualOf(mark)[1]) ?? 0), 0);
      const amounts = this.#amountsOf(rest.flatMap(quotasOf));
      const hasTarget = stretch && amounts.over(stretch.all).kind === 'known';
      shown.push(
        this.#standing(
          together,
          hasTarget
            ? this.#stand([together.values[aim.index], soFar], amounts, stretch)
            : undefined,
        ),
      );
    }
    const isCut = rest.length > 0 && !hasOther && (top === undefined || other === true);
    return {
      marks: shown,
      groupCount: this.#main.groupCount + marks.length - this.#main.marks.length,
      reduced: this.#main.reduced || isCut || !isComplete,
    };
  }

  #times(span: Span, amounts: Amounts): Mark[] {
    const { marks, unit } = this.#main;
    const actualOf = this.#actuals();
    const { now } = this.#clock;
    let total = 0;
    return marks.map((mark) => {
      if (mark.key === null || !unit) return mark;
      const bucket = overlap(bucketSpan(String(mark.key), unit, this.#clock), span);
      if (this.#plan.marks === 'times') {
        const standing = this.#stand(actualOf(mark), amounts, this.#stretchOf(bucket));
        const { empty: _empty, ...filled } = this.#standing(mark, standing);
        return standing?.difference === undefined ? this.#standing(mark, standing) : filled;
      }

      // By the end of a bucket, but by now in the one that is running, as the verdict judges it.
      total = add(total, asNumber(actualOf(mark)[0]) ?? 0);
      const isRunning = this.#main.period && bucket.start <= now && now < bucket.end;
      const upTo = this.#stretchOf({ start: span.start, end: isRunning ? now : bucket.end });
      const found = upTo && amounts.over(upTo.all);
      if (found?.kind !== 'known') return mark;
      const difference = bucket.start > now ? undefined : subtract(total, found.amount);
      return { ...mark, standing: { target: found.amount, difference } };
    });
  }
}
