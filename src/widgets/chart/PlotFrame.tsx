import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { ViewProps } from '../contract.ts';
import { formatShort } from '../labels/format-value.ts';
import { Fill } from '../parts/Fill.tsx';
import { Measured, type Box } from '../parts/Measured.tsx';
import { StatusBadge } from '../parts/StatusBadge.tsx';
import { panelsOf } from '../results/panels.ts';
import { latestPoint, type Plot } from '../results/plot.ts';
import styles from './chart.module.css';
import { Legend } from './Legend.tsx';
import { boundsNote } from './value-axis.ts';

interface PlotFrameProps extends Pick<ViewProps, 'onChoose' | 'selected' | 'mode'> {
  plot: Plot;
  hasBars?: boolean;
  /** Draws one panel. */
  children: (panel: Plot, box: Box) => ReactNode;
}

/** What surrounds a line, area or bar chart: legend, goal and footnote. */
export function PlotFrame({
  plot,
  hasBars = false,
  mode,
  onChoose,
  selected,
  children,
}: PlotFrameProps): ReactNode {
  const { series } = plot;
  const panels = panelsOf(plot);
  const latest = mode === 'wall' && plot.ordered ? latestPoint(plot) : undefined;
  const listed = series.length > 1 || series[0]?.mark ? series : [];
  const entries = listed.map((it, index) => {
    const value = latest?.values[index];
    const isSecond = panels.some(({ second }) => second?.includes(it));
    return {
      ...it,
      label: isSecond ? `${it.label} (second axis)` : it.label,
      value: value == null ? undefined : formatShort(value, it.display),
    };
  });
  const note = [plot.note, boundsNote(panels[0]!, hasBars)].filter(Boolean).join(' · ');

  return (
    <Fill note={note}>
      <Legend
        entries={entries}
        heading={latest && (latest.isPartial ? latest.label : latest.tick)}
        onChoose={onChoose}
        selected={selected}
      >
        {(plot.earlier || plot.goal || plot.references.length > 0) && <GuideEntries {...plot} />}
      </Legend>
      {panels.map((panel, index) => (
        <Measured key={index} className={clsx(styles.chart, onChoose && styles.choosable)}>
          {(box) => children(panel, box)}
        </Measured>
      ))}
    </Fill>
  );
}

function GuideEntries({ earlier, references, goal, display }: Plot): ReactNode {
  return (
    <>
      {earlier && (
        <span className={styles.entry}>
          <span className={styles.earlier} />
          {earlier}
        </span>
      )}
      {references.map(({ value, label }, index) => (
        <span key={index} className={styles.entry}>
          <span className={styles.reference} />
          {label && <span className="truncate">{label}</span>} <b>{formatShort(value, display)}</b>
        </span>
      ))}
      {goal && (
        <span className={styles.entry}>
          <span className={styles.dash} data-solid={goal.value === undefined || undefined} />
          {goal.label} {goal.value !== undefined && <b>{formatShort(goal.value, display)}</b>}
        </span>
      )}
      {goal?.verdict && <StatusBadge verdict={goal.verdict} className={styles.verdict} />}
    </>
  );
}
