import { defaultViewOf } from '../../client/boards/narrowing.ts';
import { widgetTitle } from '../../client/boards/widget-title.ts';
import type { Board, Widget } from '../../model/board.ts';
import type { Column, ColumnId, Lookup } from '../../model/column.ts';
import type { Dataset } from '../../model/dataset.ts';
import { conditionsOf } from '../../model/filter.ts';
import { checkColumns } from '../../model/formula/check.ts';
import { columnsOfFormula, withInputs } from '../../model/formula/references.ts';
import { readMetrics } from '../../model/metric.ts';
import type { Measure } from '../../model/query.ts';
import { measuresIn } from '../../widgets/metrics/in-widgets.ts';
import { MetricResolver } from '../../widgets/metrics/resolve.ts';
import { measureColumns } from '../../widgets/questions/measure.ts';
import { columnsUsedBy, dateColumnUsedBy } from '../../widgets/read-widget.ts';

export interface Use {
  id: string;
  /** “Revenue” on Sales */
  description: string;
  /** Otherwise a widget only takes its dates from the column, and has no date range at present. */
  isNeeded: boolean;
}

/** What on some boards uses a dataset, or one column of it: also by way of a formula. */
export function usesOf(
  { id: datasetId, columns, metrics: stored }: Pick<Dataset, 'id' | 'columns' | 'metrics'>,
  columnId: ColumnId | undefined,
  boards: readonly Board[],
  widgets: readonly Widget[],
): Use[] {
  const metrics = readMetrics(stored);
  const isAmong = (ids: ColumnId[]): boolean =>
    !columnId || withInputs(ids, columns).includes(columnId);

  return boards.flatMap((board) => {
    const { range, filters } = defaultViewOf(board);
    const uses = widgets
      .filter((widget) => widget.board_id === board.id)
      .flatMap((widget) => {
        const isNamed = isAmong(columnsUsedBy(widget, columns, metrics));
        const dates = dateColumnUsedBy(widget, columns, metrics);
        if (!isNamed && !(dates && isAmong([dates]))) return [];
        const description = `“${widgetTitle(widget, columns, metrics)}” on ${board.name}`;
        return {
          id: widget.id,
          description,
          isNeeded: isNamed || Boolean(widget.config.range ?? range),
        };
      });
    const isFiltered = filters.some(
      ({ dataset, filter }) =>
        dataset === datasetId && isAmong(conditionsOf(filter).map(({ column }) => column)),
    );
    const filter = {
      id: board.id,
      description: `the default filter of ${board.name}`,
      isNeeded: true,
    };
    return isFiltered ? [...uses, filter] : uses;
  });
}

/** The lookups, metrics and targets of a workspace that need a dataset, or one column of it. */
export function definitionsUsing(
  dataset: Dataset,
  columnId: ColumnId | undefined,
  datasets: readonly Dataset[],
): string[] {
  const isAmong = (ids: (ColumnId | undefined)[]): boolean =>
    !columnId ||
    withInputs(
      ids.filter((id) => id !== undefined),
      dataset.columns,
    ).includes(columnId);

  return datasets.flatMap(({ id, name, columns, metrics: stored }) => {
    const isOwn = id === dataset.id;
    if (isOwn && !columnId) return [];
    const needs = (source: {
      dataset: string;
      column: ColumnId;
      dateColumn?: ColumnId;
      on: Lookup['on'];
    }): boolean =>
      (isOwn && isAmong(source.on.map(([own]) => own))) ||
      (source.dataset === dataset.id &&
        isAmong([source.column, source.dateColumn, ...source.on.map(([, theirs]) => theirs)]));
    const where = isOwn ? '' : ` in ${name}`;

    const metrics = readMetrics(stored);
    const lookups = columns.filter(({ lookup }) => lookup && needs(lookup));
    const targets = metrics.filter(({ target }) => target && 'dataset' in target && needs(target));
    const measured = metrics.filter((metric) => {
      const measure = new MetricResolver(metrics, columns).resolve({ op: 'metric', id: metric.id });
      return isOwn && isAmong([...measureColumns(measure), metric.dateColumn]);
    });
    return [
      ...lookups.map((it) => `the lookup “${it.name}”${where}`),
      ...measured.map((it) => `the metric “${it.name}”`),
      ...targets.map((it) => `the target of “${it.name}”${where}`),
    ];
  });
}

/** The metrics and widgets that are made from a metric, however indirectly. */
export function usesOfMetric(
  { columns, metrics: stored }: Pick<Dataset, 'columns' | 'metrics'>,
  metricId: string,
  boards: readonly Board[],
  widgets: readonly Widget[],
): string[] {
  const metrics = readMetrics(stored);
  const ids = new Set([metricId]);
  const needsIt = (measure: Measure | undefined): boolean =>
    measure?.op === 'formula'
      ? columnsOfFormula(measure.formula).some((id) => ids.has(id))
      : measure?.op === 'metric' && ids.has(measure.id);
  // Looping over a set reaches what is added meanwhile.
  for (const _id of ids) for (const { id, measure } of metrics) if (needsIt(measure)) ids.add(id);

  return [
    ...metrics
      .filter(({ id }) => id !== metricId && ids.has(id))
      .map(({ name }) => `the metric “${name}”`),
    ...boards.flatMap((board) =>
      widgets
        .filter((widget) => widget.board_id === board.id && measuresIn(widget).some(needsIt))
        .map((widget) => `“${widgetTitle(widget, columns, metrics)}” on ${board.name}`),
    ),
  ];
}

/** The computed columns that work now, and would not among the changed columns. */
export function formulasBrokenBy(columns: Column[], changed: Column[]): Column[] {
  const [before, after] = [checkColumns(columns), checkColumns(changed)];
  return columns.filter(({ id }) => before.get(id)?.ok && after.get(id)?.ok === false);
}
