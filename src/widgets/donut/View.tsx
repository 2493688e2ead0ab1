import clsx from 'clsx';
import type { ReactNode } from 'react';
import { add, divide } from '../../model/decimal.ts';
import { formatCount } from '../../model/format.ts';
import { isAdditive } from '../../model/measure.ts';
import type { Mark } from '../../model/result.ts';
import chart from '../chart/chart.module.css';
import { paced } from '../chart/paced.tsx';
import { DIMMED } from '../chart/plot-style.ts';
import { textWidth } from '../chart/text.ts';
import { Swatch } from '../chart/Tip.tsx';
import type { ViewProps } from '../contract.ts';
import { colourCategories } from '../results/colours.ts';
import { asNumber, formatShare, formatShort } from '../labels/format-value.ts';
import { findSelected, nameMarks, summaryOf } from '../results/groups.ts';
import { measureDisplay } from '../questions/measure.ts';
import { Choice } from '../parts/Choice.tsx';
import { Fill } from '../parts/Fill.tsx';
import { Flash } from '../parts/Flash.tsx';
import { Measured, type Box } from '../parts/Measured.tsx';
import { NoRows } from '../parts/NoRows.tsx';
import { Ring, type Arc } from './Ring.tsx';
import type { DonutConfig } from './spec.ts';
import styles from './View.module.css';

/** In em: what an entry needs besides its name, and the most that a name gets. */
const FIGURES_WIDTH = 9;
const WIDEST_NAME = 9;
const ENTRY_HEIGHT = 1.85;

function sizeOf(mark: Mark): number {
  return Math.max(asNumber(mark.values[0]) ?? 0, 0);
}

/** The legend goes beside the ring or below it, whichever leaves the larger ring. */
function arrange(
  { width, height, em }: Box,
  names: string[],
): { beside: boolean; diameter: number } {
  const legendWidth = FIGURES_WIDTH + Math.min(Math.max(...names.map(textWidth)), WIDEST_NAME);
  const beside = Math.min(height * 0.94, width - (legendWidth + 1.4) * em);
  const above = Math.min(width, height - (names.length * ENTRY_HEIGHT + 0.6) * em);
  return {
    beside: beside >= above,
    diameter: Math.floor(Math.min(Math.max(beside, above, 4 * em), 26 * em)),
  };
}

export const View = paced((props: ViewProps<DonutConfig>): ReactNode => {
  const { config, columns, results, calendar, selected, onChoose } = props;
  const result = summaryOf(results);
  if (!result) return null;
  if (result.rowCount === 0) return <NoRows {...props} />;

  const slices = colourCategories(nameMarks(result, config, columns, calendar), results);
  const display = measureDisplay(config.measure, columns, config.format);
  const show = (value: number | null): string =>
    value === null ? '–' : formatShort(value, display);
  const whole = slices.reduce((sum, slice) => add(sum, sizeOf(slice)), 0);
  const negative = slices.filter((slice) => Number(slice.values[0]) < 0).length;
  const chosen = findSelected(slices, selected);
  const arcs = slices.map((slice, index): Arc => ({
    share: sizeOf(slice) / (whole || 1),
    fill: slice.colour,
    opacity: chosen < 0 || chosen === index ? 1 : DIMMED,
    onClick: (event) => onChoose?.(slice.mark, event),
  }));

  function draw(box: Box): ReactNode {
    const { beside, diameter } = arrange(
      box,
      slices.map((slice) => slice.label),
    );
    return (
      <div className={styles.donut} data-beside={beside}>
        <div
          className={clsx(styles.ring, chart.chart, onChoose && chart.choosable)}
          style={{ fontSize: diameter / 10 }}
        >
          <Ring arcs={arcs} diameter={diameter} gap={0.14 * box.em} />
          <p className={styles.centre}>
            <Flash>{show(asNumber(result?.totals[0]))}</Flash>
            {diameter > 8 * box.em && (
              <small>{isAdditive(config.measure) ? 'Total' : 'Overall'}</small>
            )}
          </p>
        </div>
        <div className={styles.legend}>
          {slices.map((slice, index) => (
            <Choice
              key={slice.id}
              mark={slice.mark}
              onChoose={onChoose}
              chosen={index === chosen}
              className={styles.entry}
            >
              <Swatch colour={slice.colour} />
              <span className="truncate">{slice.label}</span>
              <Flash className={styles.value}>{show(asNumber(slice.values[0]))}</Flash>
              <span className={styles.share}>
                {isAdditive(config.measure) && formatShare(divide(sizeOf(slice), whole || 1))}
              </span>
            </Choice>
          ))}
        </div>
      </div>
    );
  }

  return (
    <Fill
      note={
        negative > 0 ? `The ring leaves out ${formatCount(negative, 'negative value')}` : undefined
      }
    >
      <Measured>{draw}</Measured>
    </Fill>
  );
});
