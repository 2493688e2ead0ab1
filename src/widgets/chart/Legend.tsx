import type { ReactNode } from 'react';
import type { ChosenMark, ViewProps } from '../contract.ts';
import { findSelected } from '../results/groups.ts';
import { Choice } from '../parts/Choice.tsx';
import styles from './chart.module.css';
import { Swatch } from './Tip.tsx';

interface LegendProps extends Pick<ViewProps, 'onChoose' | 'selected'> {
  entries: readonly {
    id: string;
    label: string;
    colour: string;
    value?: string;
    mark?: ChosenMark;
  }[];
  /** Says which point the entries' values belong to. */
  heading?: string;
  children?: ReactNode;
}

export function Legend({ entries, heading, onChoose, selected, children }: LegendProps): ReactNode {
  const chosen = findSelected(entries, selected);
  if (entries.length === 0 && !children) return null;
  return (
    <div className={styles.legend}>
      {heading && entries.length > 0 && <span className={styles.entry}>{heading}:</span>}
      {entries.map(({ id, label, colour, value, mark }, index) => (
        <Choice
          key={id}
          mark={mark}
          onChoose={onChoose}
          chosen={index === chosen}
          className={styles.entry}
        >
          <Swatch colour={colour} />
          <span className="truncate">{label}</span>
          {value && <b>{value}</b>}
        </Choice>
      ))}
      {children}
    </div>
  );
}
