import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { ViewProps } from '../contract.ts';
import { formatShort } from '../labels/format-value.ts';
import { sumOf, type Plot } from '../results/plot.ts';
import { Fill } from '../parts/Fill.tsx';
import { Measured, type Box } from '../parts/Measured.tsx';
import { StatusBadge } from '../parts/StatusBadge.tsx';
import styles from './chart.module.css';
import { Legend } from './Legend.tsx';

interface PlotFrameProps extends Pick<ViewProps, 'onChoose' | 'selected' | 'mode'> {
  plot: Plot;
  children: (box: Box) => ReactNode;
}

/** What surrounds a line, area or bar chart: legend, goal and footnote. */
export function PlotFrame({ plot, mode, onChoose, selected, children }: PlotFrameProps): ReactNode {
  const { series, points, goal, earlier, display } = plot;
  const latest =
    mode === 'wall' && plot.ordered
      ? points.findLast((point) => sumOf(point.values) !== null)
      : undefined;
  const listed = series.length > 1 || series[0]?.mark ? series : [];
  const entries = listed.map((it, index) => {
    const value = latest?.values[index];
    return { ...it, value: value == null ? undefined : formatShort(value, it.display) };
  });

  return (
    <Fill note={plot.note}>
      <Legend entries={entries} heading={latest?.tick} onChoose={onChoose} selected={selected}>
        {(earlier || goal) && (
          <>
            {earlier && (
              <span className={styles.entry}>
                <span className={styles.earlier} />
                {earlier}
              </span>
            )}
            {goal && (
              <>
                <span className={styles.entry}>
                  <span
                    className={styles.dash}
                    data-solid={goal.value === undefined || undefined}
                  />
                  {goal.label}{' '}
                  {goal.value !== undefined && <b>{formatShort(goal.value, display)}</b>}
                </span>
                {goal.verdict && <StatusBadge verdict={goal.verdict} className={styles.verdict} />}
              </>
            )}
          </>
        )}
      </Legend>
      <Measured className={clsx(styles.chart, onChoose && styles.choosable)}>{children}</Measured>
    </Fill>
  );
}
