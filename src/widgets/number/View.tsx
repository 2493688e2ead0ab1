import { ArrowDownRight, ArrowUpRight, Equal } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Calendar } from '../../model/calendar.ts';
import type { Mark, SummaryResult } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';
import { sized } from '../../ui/sized.ts';
import type { ViewProps } from '../contract.ts';
import { findColumn } from '../labels/columns.ts';
import { comparisonNote, formatMovement, NOTHING_TO_COMPARE } from '../labels/comparison.ts';
import { describeRange } from '../labels/describe-filter.ts';
import { startsAfter } from '../labels/format-bucket.ts';
import { asNumber, formatShort, valueFormatter } from '../labels/format-value.ts';
import { describeStanding } from '../labels/standing.ts';
import { shownFigures } from '../questions/target.ts';
import { movementOf } from '../results/compared.ts';
import type { Movement } from '../results/goal.ts';
import { summaryOf } from '../results/groups.ts';
import { measureDisplay, type Display } from '../questions/measure.ts';
import { dateColumnOf } from '../questions/row-selection.ts';
import { Hero } from '../parts/Hero.tsx';
import parts from '../parts/parts.module.css';
import { StatusBadge } from '../parts/StatusBadge.tsx';
import { daysOffAmong } from '../results/working-marks.ts';
import { comparedWith } from './compared-with.ts';
import { Sparkline } from './Sparkline.tsx';
import { type NumberConfig, numberVerdict } from './spec.ts';
import styles from './View.module.css';

const measureBox = sized({
  narrow: (width) => width <= 13,
  tall: (_, height) => height >= 10,
  low: (_, height) => height <= 6.5,
  flat: (_, height) => height <= 5,
});

export function View({
  config,
  columns,
  results,
  mode,
  boardRange,
  calendar,
}: ViewProps<NumberConfig>): ReactNode {
  const result = summaryOf(results);
  if (!result) return null;

  const { timeZone } = calendar;
  const [value] = result.totals;
  const display = measureDisplay(config.measure, columns, config.format);
  const show = (cell: Cell | undefined): string => valueFormatter(display, [cell], timeZone)(cell);
  const { standing } = result;
  const verdict = numberVerdict({ config, columns, results, calendar });
  const against =
    standing && describeStanding(standing, shownFigures(config), (it) => formatShort(it, display));
  const current = asNumber(result.comparison?.current[0]);
  const movement = movementOf(result.comparison, 0, config.direction);
  const trend = trendMarks(summaryOf(results, 'trend'), calendar);
  const hasTrend = trend.filter((it) => asNumber(it.values[0]) !== null).length > 1;
  const notes = [
    config.range && result.period && describeRange(config.range, timeZone),
    value === null && 'No values to measure',
    value !== null &&
      result.comparison &&
      !movement &&
      (comparisonNote(result) ?? NOTHING_TO_COMPARE),
  ];
  const dates = findColumn(columns, dateColumnOf(config, columns));
  // Rows dated later are in the figure but not in the comparison.
  const soFar = movement && current !== value && `${show(current)} so far`;
  const earlier =
    result.comparedWith ??
    (result.period &&
      comparedWith(
        config.range ?? boardRange,
        result.period,
        dates.type,
        calendar,
        config.compareWith,
      ));
  const caption = (movement && earlier) || notes.filter(Boolean).join(' · ');

  return (
    <div ref={measureBox} className={`sized ${styles.box}`}>
      <div
        className={styles.number}
        data-mode={mode}
        data-trend={hasTrend}
        data-judged={verdict !== undefined}
        data-alone={!verdict && !caption && !against}
      >
        <Hero text={show(value)} />
        <p className={styles.details}>
          {verdict && <StatusBadge verdict={verdict} />}
          <span className={styles.caption}>
            {against && <span className={styles.against}>{against} </span>}
            {soFar && <span className={styles.soFar}>{soFar} </span>}
            {movement && <Difference movement={movement} display={display} />}
            <span className="truncate" title={caption}>
              {caption}{' '}
            </span>
          </span>
        </p>
        {hasTrend && (
          <div className={styles.trend}>
            <Sparkline marks={trend} unit={summaryOf(results, 'trend')?.unit} />
          </div>
        )}
      </div>
    </div>
  );
}

/** The buckets that have begun, less the days off of data that has none. */
function trendMarks(trend: SummaryResult | undefined, calendar: Calendar): Mark[] {
  const { marks = [], unit, period } = trend ?? {};
  const isDayOff = daysOffAmong(unit === 'day' ? marks : [], calendar);
  return marks.filter(
    (mark) =>
      typeof mark.key === 'string' &&
      !(period && startsAfter(mark.key, period.now, calendar.timeZone)) &&
      !isDayOff(mark),
  );
}

function Difference({ movement, display }: { movement: Movement; display: Display }): ReactNode {
  const { difference, status } = movement;
  const [Icon, word] =
    difference === 0
      ? [Equal, 'Unchanged']
      : difference > 0
        ? [ArrowUpRight, 'Up']
        : [ArrowDownRight, 'Down'];
  return (
    <span className={`${styles.change} ${parts.status}`} data-status={status}>
      <Icon role="img" aria-label={word} />
      {formatMovement(movement, display)}
    </span>
  );
}
