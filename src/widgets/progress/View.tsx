import type { ReactNode } from 'react';
import { divide } from '../../model/decimal.ts';
import { sized } from '../../ui/sized.ts';
import type { ViewProps } from '../contract.ts';
import { describeRange } from '../labels/describe-filter.ts';
import { formatShare, formatShort, valueFormatter } from '../labels/format-value.ts';
import { formatFigure } from '../labels/standing.ts';
import { summaryOf } from '../results/groups.ts';
import { amountDatedLater } from '../results/later.ts';
import { measureDisplay } from '../questions/measure.ts';
import { Hero } from '../parts/Hero.tsx';
import { NoRows } from '../parts/NoRows.tsx';
import { StatusBadge } from '../parts/StatusBadge.tsx';
import { Gauge } from './Gauge.tsx';
import { progressOf, progressVerdict, type ProgressConfig } from './spec.ts';
import styles from './View.module.css';

const measureBox = sized({
  narrow: (width) => width <= 17,
  low: (width, height) => width > 17 && height <= 0.36 * width,
});

function onTrack(fraction: number): number {
  return Math.min(Math.max(fraction, 0), 1);
}

export function View(props: ViewProps<ProgressConfig>): ReactNode {
  const { config, columns, results, calendar } = props;
  const result = summaryOf(results);
  if (!result) return null;
  const value = progressOf(result.totals[0], config.measure);
  if (value === null) return <NoRows {...props} />;

  const { standing } = result;
  const { goal = standing?.target, range } = config;
  const display = measureDisplay(config.measure, columns, config.format);
  const exact = (amount: number): string =>
    valueFormatter(display, [amount], calendar.timeZone)(amount);
  const short = (amount: number): string => formatShort(amount, display);
  const verdict = progressVerdict(props);
  // Nothing is a share of a goal such as "no incidents", so its bar is empty or full.
  const hasShare = goal !== undefined && goal > 0;
  const fraction = hasShare ? divide(value, goal) : Number(value > (goal ?? Infinity));
  const pace = verdict?.pace;
  const later = amountDatedLater(results);
  const outlook = pace && `Heading for ${short(pace.projected)}`;
  const label = pace ? `Expected by now: ${exact(pace.expected)}` : formatShare(fraction);
  const [isGauge, isOnWall] = [config.style === 'gauge', props.mode === 'wall'];
  const badge = verdict && verdict.status !== 'neutral' && <StatusBadge verdict={verdict} />;

  return (
    <div ref={measureBox} className={`sized ${styles.box}`}>
      <div className={styles.progress} data-style={config.style} data-mode={props.mode}>
        {isGauge ? (
          <Gauge
            text={exact(value)}
            label={label}
            filled={onTrack(fraction)}
            expected={pace && onTrack(pace.elapsed)}
            status={verdict?.status}
          />
        ) : (
          <>
            <div className={styles.top}>
              <Hero text={exact(value)} share={badge && !isOnWall ? 0.58 : 1} />
              {!isOnWall && badge}
            </div>
            <div className={styles.middle}>
              <div className={styles.track} role="img" aria-label={label} title={pace && label}>
                <div
                  className={styles.bar}
                  data-status={verdict?.status}
                  style={{ width: `${onTrack(fraction) * 100}%` }}
                />
                {pace && (
                  <div
                    className={styles.marker}
                    style={{ left: `${onTrack(pace.elapsed) * 100}%` }}
                  />
                )}
              </div>
              {isOnWall && badge}
            </div>
          </>
        )}
        <p className={styles.details}>
          {isGauge && badge}
          <span className="truncate">
            {hasShare && <b>{formatShare(fraction)}</b>}
            {goal === undefined
              ? !result.isUnjudged && 'No goal is set'
              : `${hasShare ? ' of' : 'Goal:'} ${exact(goal)}`}
            {standing?.difference ? ` · ${formatFigure(standing, 'difference', short)}` : ''}
            {later && ` · ${short(later)} dated later`}
          </span>
          <span className="truncate">
            {outlook ?? (range && describeRange(range, calendar.timeZone))}
          </span>
        </p>
      </div>
    </div>
  );
}
