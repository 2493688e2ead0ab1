import type { TimeUnit } from '../../model/calendar.ts';
import { isTemporal } from '../../model/column.ts';
import type { Target } from '../../model/metric.ts';
import { DAY } from '../../model/zone.ts';
import { likelyPairs, type Sample } from '../datasets/matching/suggest.ts';

export type SheetTarget = Extract<Target, { dataset: string }>;

const NAMES = /quota|target|budget|goal|plan|forecast/i;
/** The fewest days that can lie between the starts of two, longest first. */
const SHORTEST: [TimeUnit, number][] = [
  ['year', 364],
  ['quarter', 88],
  ['month', 27],
  ['week', 7],
  ['day', 0],
];

function periodOf({ rows }: Sample, id: string | undefined): TimeUnit {
  const times = [...new Set(rows.map(([, cells]) => Date.parse(String(cells[id ?? '']))))]
    .filter((time) => !Number.isNaN(time))
    .sort((a, b) => a - b);
  if (times.length < 2) return 'month';
  const gap = Math.min(
    ...times.slice(1).map((time, index) => Math.round((time - times[index]!) / DAY)),
  );
  return SHORTEST.find(([, days]) => gap >= days)![0];
}

/** How a sheet of targets seems to go with a dataset. */
export function suggestTarget(
  own: Sample,
  sheet: Sample,
): Omit<SheetTarget, 'dataset' | 'column'> & { column?: string } {
  const numbers = sheet.columns.filter(
    ({ type, format }) => type === 'number' && format?.style !== 'bare',
  );
  const dateColumn = sheet.columns.find(({ type }) => isTemporal(type))?.id;
  const names = sheet.columns.filter(({ type }) => type === 'text');
  return {
    column: (numbers.find(({ name }) => NAMES.test(name)) ?? numbers.at(-1))?.id,
    dateColumn,
    per: periodOf(sheet, dateColumn),
    on: likelyPairs(own, { ...sheet, columns: names }),
  };
}
