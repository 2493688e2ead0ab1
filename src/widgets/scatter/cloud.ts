import { isTemporal, type Column } from '../../model/column.ts';
import { allOf } from '../../model/filter.ts';
import { formatCell } from '../../model/format.ts';
import type { PointsResult } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';
import { valueAxis, type ValueAxis } from '../chart/value-axis.ts';
import type { ChosenMark, WidgetData } from '../contract.ts';
import { colourCategories, seriesColour } from '../results/colours.ts';
import { findColumn } from '../labels/columns.ts';
import { tickFormatter } from '../labels/format-bucket.ts';
import { bothMarks, nameGroups } from '../results/groups.ts';
import type { ScatterConfig } from './spec.ts';

const MAX_COLOURS = 7;
const THREE_DAYS_MS = 3 * 86_400_000;

export interface Dot {
  x: number;
  y: number;
  cells: { x: Cell; y: Cell };
  /** An index into the cloud's series. */
  series: number;
}

export interface Cloud {
  xColumn: Column;
  yColumn: Column;
  /** From left to right. */
  dots: Dot[];
  series: { id: string; label: string; colour: string; mark?: ChosenMark }[];
  describe: (dot: Dot) => { x: string; y: string; mark: ChosenMark };
}

function position(cell: Cell): number {
  return typeof cell === 'string' ? Date.parse(cell) : Number(cell);
}

function commonestKeys({ points }: PointsResult): Cell[] {
  const counts = new Map<Cell, number>();
  for (const { series = null } of points) counts.set(series, (counts.get(series) ?? 0) + 1);
  return [...counts].toSorted((a, b) => b[1] - a[1]).map(([key]) => key);
}

export function buildCloud(
  { config, columns, results, calendar: { timeZone } }: WidgetData<ScatterConfig>,
  result: PointsResult,
): Cloud {
  const [xColumn, yColumn] = [findColumn(columns, config.x), findColumn(columns, config.y)];
  const splitColumn = findColumn(columns, config.splitBy);
  const allKeys = commonestKeys(result);
  const keys = allKeys.slice(0, MAX_COLOURS).toSorted((a, b) => String(a).localeCompare(String(b)));
  const rest = allKeys.length > keys.length ? [{ key: null, other: true as const }] : [];
  const series: Cloud['series'] = config.splitBy
    ? colourCategories(
        nameGroups([...keys.map((key) => ({ key })), ...rest], splitColumn, timeZone),
        results,
      )
    : [{ id: 'all', label: '', colour: seriesColour(0) }];

  const dots = result.points.map(({ x, y, series: key = null }) => ({
    x: position(x),
    y: position(y),
    cells: { x, y },
    series: keys.includes(key) ? keys.indexOf(key) : keys.length,
  }));

  const describe: Cloud['describe'] = ({ cells, series: index }) => {
    const [x, y] = [formatCell(cells.x, xColumn, timeZone), formatCell(cells.y, yColumn, timeZone)];
    const filter = allOf(
      { column: xColumn.id, op: 'is', value: cells.x },
      { column: yColumn.id, op: 'is', value: cells.y },
    );
    const place = { filter, label: `${xColumn.name}: ${x}, ${yColumn.name}: ${y}` };
    const colour = series[index]?.mark;
    return { x, y, mark: colour ? bothMarks(place, colour) : place };
  };
  return {
    xColumn,
    yColumn,
    series,
    describe,
    dots: dots.filter((dot) => Number.isFinite(dot.x + dot.y)).toSorted((a, b) => a.x - b.x),
  };
}

export function cloudAxis(
  values: number[],
  intervals: number,
  column: Column,
  timeZone: string,
): ValueAxis {
  if (!isTemporal(column.type) || values.length === 0) return valueAxis(values, intervals, column);

  const [low, high] = [Math.min(...values), Math.max(...values)];
  const steps = high > low ? Math.max(Math.floor(intervals), 1) : 0;
  const iso = (time: number): string => new Date(time).toISOString();
  const isDate = column.type === 'date';
  const label = tickFormatter(
    iso(low),
    iso(high),
    isDate || high - low > THREE_DAYS_MS ? 'day' : 'minute',
    isDate ? 'UTC' : timeZone,
  );
  return {
    domain: [low, high],
    ticks: Array.from(
      { length: steps + 1 },
      (_, index) => low + ((high - low) * index) / (steps || 1),
    ),
    format: (time) => label(iso(time)),
  };
}
