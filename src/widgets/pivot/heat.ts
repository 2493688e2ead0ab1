import type { PivotTable } from './table.ts';

/** How strongly to tint a value, from 0 to 1, and below 0 for a negative one. */
export function heatScale({ rows, columns }: PivotTable): (value: number) => number {
  const values = rows
    .filter(({ role }) => role === 'group')
    .flatMap(({ cells }) => cells.filter((_, index) => columns[index]!.role === 'group'))
    .filter((cell) => typeof cell === 'number');
  const [low, high] = [Math.min(...values), Math.max(...values)];
  if (low < 0) return (value) => value / Math.max(-low, high);
  return (value) => 0.08 + 0.92 * (high === low ? 0.5 : (value - low) / (high - low));
}
