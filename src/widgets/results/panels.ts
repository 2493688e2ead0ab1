import { sumOf, type Plot, type Point } from './plot.ts';

/**
 * Measures of different units never share an axis. A panel has room for two units, the second as
 * lines on an axis of its own, and any more go in panels below.
 */
export function panelsOf(plot: Plot): Plot[] {
  const units = [...new Set(plot.series.map(({ unit }) => unit))];
  if (units.length < 2) return [plot];
  const placesOf = (unit: string | undefined): number[] =>
    plot.series.flatMap((series, place) => (series.unit === unit ? place : []));

  return Array.from({ length: Math.ceil(units.length / 2) }, (_, panel) => {
    const [own, second] = [placesOf(units[2 * panel]), placesOf(units[2 * panel + 1])];
    const series = own.map((place) => plot.series[place]!);
    // Goals, bounds and references are in the first measure's unit.
    const guides = panel > 0 && { goal: undefined, bounds: {}, references: [], pins: [] };
    const points = plot.points.map((point): Point => ({
      ...point,
      colour: undefined,
      values: own.map((place) => point.values[place] ?? null),
      seconds: second.map((place) => point.values[place] ?? null),
      ...(guides && { goal: undefined, standing: undefined }),
    }));
    return {
      ...plot,
      ...guides,
      series,
      second: second.length > 0 ? second.map((place) => plot.series[place]!) : undefined,
      points,
      display: series[0]!.display,
      stacked: plot.stacked && panel === 0 && series.length > 1,
    };
  });
}

/** A stack needs every layer wherever it has one; only a point with none stays a gap. */
export function withWholeStacks(plot: Plot): Plot {
  if (!plot.stacked) return plot;
  const points = plot.points.map((point) =>
    sumOf(point.values) === null
      ? point
      : { ...point, values: point.values.map((value) => value ?? 0) },
  );
  return { ...plot, points };
}
