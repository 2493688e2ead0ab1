import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { ViewProps } from '../contract.ts';
import { formatShort } from '../logic/format-value.ts';
import type { Plot } from '../logic/series.ts';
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
  const { series, points, goal, display } = plot;
  const entries = series.map((it, index) => {
    const latest = points.map((point) => point.values[index]).findLast((value) => value != null);
    const showsLatest = mode === 'wall' && plot.ordered && latest !== undefined;
    return { ...it, value: showsLatest ? formatShort(latest, it.display) : undefined };
  });

  return (
    <Fill note={plot.note}>
      <Legend
        entries={entries.length > 1 || entries[0]?.mark ? entries : []}
        onChoose={onChoose}
        selected={selected}
      >
        {goal && (
          <>
            <span className={styles.entry}>
              <span className={styles.dash} />
              {goal.sloping ? 'Pace to' : 'Goal'} <b>{formatShort(goal.value, display)}</b>
            </span>
            {goal.verdict && <StatusBadge verdict={goal.verdict} className={styles.verdict} />}
          </>
        )}
      </Legend>
      <Measured className={clsx(styles.chart, onChoose && styles.choosable)}>{children}</Measured>
    </Fill>
  );
}
