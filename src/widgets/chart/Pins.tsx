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
  const each = pins.map(({ text }, index) => ({ texts: [text], start: bands[index]!.start }));
  const labels = placeLabels(
    merged(each, (horizontal ? 1.2 : LEAST_ROOM) * em),
    [area.x, right],
    em,
  );

  return (
    <ZIndexLayer zIndex={DefaultZIndexes.grid}>
      <g className={styles.pins} fontSize={LABEL_SIZE * em}>
        {/* One for each, so that a day within a span is darker. */}
        {bands.map(({ start, length }, index) => (
          <path
            key={index}
            d={
              horizontal
                ? `M${area.x} ${start}H${right}v${length}H${area.x}z`
                : `M${start} ${1.3 * em}h${length}V${area.y + area.height}H${start}z`
            }
          />
        ))}
        {labels.map(({ x, start, texts, room }) => (
          <text
            key={start}
            x={horizontal ? right : x}
            y={horizontal ? start + em : em}
            textAnchor={horizontal ? 'end' : 'start'}
          >
            <title>{joined(texts)}</title>
            {fitted(texts, horizontal ? area.width / 2 : room, em)}
          </text>
        ))}
      </g>
    </ZIndexLayer>
  );
}

interface Label {
  texts: string[];
  start: number;
}

const joined = (texts: string[]): string => texts.join(' · ');

/** Where several do not fit, the first says how many more there are. */
function fitted(texts: string[], room: number, em: number): string {
  if (widestLabel([joined(texts)], em) <= room) return joined(texts);
  const more = texts.length > 1 ? ` +${texts.length - 1}` : '';
  return shortenLabel(texts[0]!, room - widestLabel([more], em), em) + more;
}

function merged(all: Label[], least: number): Label[] {
  const labels: Label[] = [];
  for (const { texts, start } of all) {
    const last = labels.at(-1);
    if (last && start - last.start < least) last.texts.push(...texts);
    else labels.push({ texts, start });
  }
  return labels;
}

/** From the right, so that one near the end takes its room from the one before. */
function placeLabels(
  labels: Label[],
  [left, right]: [number, number],
  em: number,
): (Label & { x: number; room: number })[] {
  let limit = right;
  return labels.toReversed().map(({ start, texts }, index) => {
    const before = labels.at(-index - 2);
    const leftmost = before ? before.start + LEAST_ROOM * em : left;
    const x = Math.max(leftmost, Math.min(start, limit - widestLabel([joined(texts)], em) - 1));
    const room = limit - x;
    limit = x - em;
    return { start, texts, x, room };
  });
}
