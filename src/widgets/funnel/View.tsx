import type { ReactNode } from 'react';
import { DIMMED } from '../chart/plot-style.ts';
import { textWidth } from '../chart/text.ts';
import type { ViewProps } from '../contract.ts';
import { formatShare, valueFormatter } from '../labels/format-value.ts';
import { Choice } from '../parts/Choice.tsx';
import { Fill } from '../parts/Fill.tsx';
import { Flash } from '../parts/Flash.tsx';
import { Measured, type Box } from '../parts/Measured.tsx';
import { NoRows } from '../parts/NoRows.tsx';
import { givenColour, seriesColour } from '../results/colours.ts';
import { findSelected, summaryOf } from '../results/groups.ts';
import type { FunnelConfig } from './spec.ts';
import { funnelOf } from './stages.ts';
import styles from './View.module.css';

/** In em: the text shrinks where a stage has less height than this. */
const STAGE_HEIGHT = 1.5;

export function View(props: ViewProps<FunnelConfig>): ReactNode {
  const { results, calendar, selected, onChoose } = props;
  const result = summaryOf(results);
  if (!result) return null;
  if (result.rowCount === 0) return <NoRows {...props} />;

  const { stages, overall, display, notes } = funnelOf(props, result);
  const values = stages.map(({ value }) => value);
  const show = valueFormatter(display, values, calendar.timeZone);
  const largest = Math.max(0, ...values.map(Number)) || 1;
  const chosen = findSelected(stages, selected);
  const widest = (texts: string[]): number => Math.max(0, ...texts.map(textWidth));
  const columns = [
    `min(${widest(stages.map(({ label }) => label)) + 0.2}em, 32%)`,
    'minmax(0, 1fr)',
    `${1.05 * widest(values.map(show))}em`,
    `${widest(stages.flatMap(({ conversion }) => (conversion === undefined ? [] : `${formatShare(conversion)} of prev. `)))}em`,
  ];
  const whole = overall !== undefined && `${formatShare(overall)} from first to last`;

  const draw = ({ height, em }: Box): ReactNode => (
    <ol
      className={styles.funnel}
      style={{ fontSize: Math.min(em, height / stages.length / STAGE_HEIGHT) }}
    >
      {stages.map(({ key, label, mark, value, conversion }, index) => (
        <li key={label}>
          <Choice
            {...{ mark, onChoose }}
            chosen={index === chosen}
            className={styles.stage}
            style={{ gridTemplateColumns: columns.join(' ') }}
          >
            <span className="truncate" title={label}>
              {label}
            </span>
            <span
              className={styles.bar}
              style={{
                width: `${(100 * Math.max(value ?? 0, 0)) / largest}%`,
                background: givenColour(key, results) ?? seriesColour(0),
                opacity: chosen < 0 || chosen === index ? 1 : DIMMED,
              }}
            />
            <Flash className={styles.value}>{show(value)}</Flash>
            {conversion !== undefined && (
              <span className={styles.conversion} title={`Of ${stages[index - 1]!.label}`}>
                {formatShare(conversion)} <small>of prev.</small>
              </span>
            )}
          </Choice>
        </li>
      ))}
    </ol>
  );
  return (
    <Fill note={[whole, ...notes].filter(Boolean).join(' · ')}>
      <Measured>{draw}</Measured>
    </Fill>
  );
}
