import type { BoardView, Widget } from '../../model/board.ts';
import type { Column } from '../../model/column.ts';
import type { ListedMetric } from '../../model/metric.ts';
import type { Query } from '../../model/query.ts';
import type { Page, Scope } from '../../widgets/contract.ts';
import { describeRange } from '../../widgets/labels/describe-filter.ts';
import { withOwnDates, type ResolvedWidget } from '../../widgets/metrics/with-metrics.ts';
import { dateColumnOf, rowSelectionSchema } from '../../widgets/questions/row-selection.ts';
import type { WidgetProblem } from '../../widgets/read-config.ts';
import { readWidget } from '../../widgets/read-widget.ts';
import type { Client } from '../client.ts';
import { liveDataset } from '../datasets/live-dataset.ts';
import { narrowingFor, type Narrowing } from './narrowing.ts';
import type { ColumnsOf } from './through-lookups.ts';

/** What a widget asks under a board's view. */
export interface Question extends ResolvedWidget {
  datasetId: string | null;
  columns: readonly Column[];
  scope: Scope;
  isPartlyFiltered: boolean;
  queries: Record<string, Query>;
}

const NO_COLUMNS: Column[] = [];
const NO_METRICS: ListedMetric[] = [];

/** Undefined while the dataset loads, and null if there is none. */
export function columnsOf(client: Client, datasetId: string | null): Column[] | null | undefined {
  return datasetId ? liveDataset(client, datasetId).columns.value : null;
}

/** The same with no columns in either case. */
export function knownColumns(client: Client): ColumnsOf {
  return (datasetId) => columnsOf(client, datasetId) ?? NO_COLUMNS;
}

export function metricsOf(client: Client, datasetId: string | null): ListedMetric[] {
  return datasetId ? liveDataset(client, datasetId).metrics.value : NO_METRICS;
}

/** Undefined until every dataset that a filter names has loaded: a total must not show unfiltered. */
export function narrow(
  client: Client,
  { id, dataset_id }: Pick<Widget, 'id' | 'dataset_id'>,
  { filters }: BoardView,
): Narrowing | undefined {
  const applying = dataset_id ? filters.filter(({ widget }) => widget !== id) : [];
  if (applying.map(({ dataset }) => columnsOf(client, dataset)).includes(undefined))
    return undefined;
  return narrowingFor(applying, dataset_id, knownColumns(client), (dataset) =>
    metricsOf(client, dataset),
  );
}

export function questionOf(
  widget: ResolvedWidget,
  datasetId: string | null,
  columns: readonly Column[] | null | undefined,
  { filter, isPartial, range, page }: Narrowing & { range: BoardView['range']; page?: Page },
): Question {
  const known = columns ?? NO_COLUMNS;
  const config = widget.hasMixedDates ? withOwnDates(widget.config, known, range) : widget.config;
  const scope = { filter, range: widget.hasMixedDates ? undefined : range, page };
  const queries = widget.spec.queries(config, known, scope);
  return {
    ...widget,
    config,
    datasetId,
    columns: known,
    scope,
    isPartlyFiltered: isPartial,
    queries,
  };
}

/** A metric's own question, on no board. */
export function metricQuestion(
  datasetId: string,
  metric: string,
  columns: readonly Column[],
  metrics: readonly ListedMetric[],
): { question: Question; problem?: WidgetProblem } {
  const config = { measure: { op: 'metric', id: metric } };
  const { widget, problem } = readWidget({ kind: 'number', config }, columns, metrics);
  const unnarrowed = { filter: { all: [] }, isPartial: false, range: undefined };
  return { question: questionOf(widget!, datasetId, columns, unnarrowed), problem };
}

/** Says where a widget does not follow the board's dates, so that nobody takes it for doing so. */
export function rangeNote(
  { spec, config, scope, columns, hasMixedDates }: Question,
  timeZone: string,
): string | undefined {
  if (spec.needs !== 'dataset') return undefined;
  if (hasMixedDates) return 'Each metric by its own dates';
  const selection = rowSelectionSchema.parse(config);
  if (scope.range && !dateColumnOf(selection, columns)) return 'All time';
  return selection.range && describeRange(selection.range, timeZone);
}
