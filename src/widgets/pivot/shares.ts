import { divide } from '../../model/decimal.ts';
import { isAdditive } from '../../model/measure.ts';
import type { Mark, SummaryResult } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';
import { asNumber } from '../labels/format-value.ts';
import type { PivotConfig } from './spec.ts';

/** Only what adds up has parts, and a row has them only across columns. */
export function percentOf({
  percentOf: of,
  measure,
  splitBy,
}: PivotConfig): PivotConfig['percentOf'] {
  return isAdditive(measure) && (splitBy || of === 'column') ? of : undefined;
}

/** Of a negative total, a loss would be a positive share. */
function share([part]: Cell[], [whole]: Cell[]): Cell[] {
  const [a, b] = [asNumber(part), asNumber(whole)];
  return [a === null || b === null || b <= 0 ? null : divide(a, b)];
}

/** With percentages in place of the values, if those are what it shows. */
export function asShown(result: SummaryResult, config: PivotConfig): SummaryResult {
  const of = percentOf(config);
  if (!of || result.holdsShares) return result;
  const { totals, series } = result;
  const asShares = (mark: Mark): Mark => ({
    ...mark,
    values: share(mark.values, of === 'row' ? mark.values : totals),
    bySeries: mark.bySeries?.map(
      (cell, index) => cell && share(cell, of === 'row' ? mark.values : series[index]!.values),
    ),
    inner: mark.inner?.map(asShares),
  });
  return {
    ...result,
    holdsShares: true,
    totals: share(totals, totals),
    marks: result.marks.map(asShares),
    series: series.map((it) => ({
      ...it,
      values: share(it.values, of === 'row' ? totals : it.values),
    })),
  };
}

/** Without the totals and subtotals. */
export function withoutMargins(result: SummaryResult): SummaryResult {
  const bare = (mark: Mark): Mark =>
    mark.inner
      ? { ...mark, values: [], bySeries: [], inner: mark.inner.map(bare) }
      : { ...mark, values: mark.bySeries ? [] : mark.values };
  const series = result.series.map((it) => ({ ...it, values: [] }));
  return { ...result, totals: [], series, marks: result.marks.map(bare) };
}
