import type { ReactNode } from 'react';
import { DefaultZIndexes, usePlotArea, useXAxisScale, useYAxisScale, ZIndexLayer } from 'recharts';
import type { Plot } from '../results/plot.ts';
import styles from './chart.module.css';
import { LABEL_SIZE, shortenLabel, widestLabel } from './text.ts';

/** For a label, in em. */
const LEAST_ROOM = 7;

/** The room above an upright plot, in em: for the labels of its values, and over those for its notes. */
export function headroom({ pins }: Plot): number {
  return pins.length > 0 ? 2.7 : 1.3;
}

interface PinsProps {
  plot: Plot;
  em: number;
  horizontal?: boolean;
}

/** Each note is a band behind its marks. Those that begin too close together share one label. */
export function Pins({ plot: { pins }, em, horizontal }: PinsProps): ReactNode {
  const [area, xScale, yScale] = [usePlotArea(), useXAxisScale(), useYAxisScale()];
  const scale = horizontal ? yScale : xScale;
  if (!area || !scale) return null;
  const right = area.x + area.width;
  const bands = pins.map(({ over }) => {
    const start = scale(over[0]!.at, { position: 'start' })! - 0.15 * em;
    return { start, length: scale(over.at(-1)!.at, { position: 'end' })! + 0.15 * em - start };
  });
  const texts = pins.map(({ text }, index) => ({ text, start: bands[index]!.start }));
  const labels = placeLabels(merged(texts, (horizontal ? 1.2 : LEAST_ROOM) * em), right, em);

  return (
    <ZIndexLayer zIndex={DefaultZIndexes.grid}>
      <g className={styles.pins} fontSize={LABEL_SIZE * em}>
        <path
          d={bands
            .map(({ start, length }) =>
              horizontal
                ? `M${area.x} ${start}H${right}v${length}H${area.x}z`
                : `M${start} ${1.3 * em}h${length}V${area.y + area.height}H${start}z`,
            )
            .join('')}
        />
        {labels.map(({ x, start, text, room }) => (
          <text
            key={start}
            x={horizontal ? right : x}
            y={horizontal ? start + em : em}
            textAnchor={horizontal ? 'end' : 'start'}
          >
            <title>{text}</title>
            {shortenLabel(text, horizontal ? area.width / 2 : room, em)}
          </text>
        ))}
      </g>
    </ZIndexLayer>
  );
}

interface Label {
  text: string;
  start: number;
}

function merged(all: Label[], least: number): Label[] {
  const labels: Label[] = [];
  for (const { text, start } of all) {
    const last = labels.at(-1);
    if (last && start - last.start < least) last.text += ` · ${text}`;
    else labels.push({ text, start });
  }
  return labels;
}

/** From the right, so that one near the end takes its room from the one before. */
function placeLabels(
  labels: Label[],
  right: number,
  em: number,
): (Label & { x: number; room: number })[] {
  let limit = right;
  return labels.toReversed().map(({ start, text }, index) => {
    const before = labels.at(-index - 2);
    const leftmost = before ? before.start + LEAST_ROOM * em : 0;
    const x = Math.max(leftmost, Math.min(start, limit - widestLabel([text], em) - 1));
    const room = limit - x;
    limit = x - em;
    return { start, text, x, room };
  });
}
