import { computed, type ReadonlySignal } from '@preact/signals-core';
import type { BoardView, Widget } from '../../model/board.ts';
import type { Column } from '../../model/column.ts';
import type { QueryProblem } from '../../model/result.ts';
import type { Page, Results, Scope } from '../../widgets/contract.ts';
import { describeRange } from '../../widgets/labels/describe-filter.ts';
import { dateColumnOf, rowSelectionSchema } from '../../widgets/questions/row-selection.ts';
import { readWidget, type ReadWidget, type WidgetProblem } from '../../widgets/read-widget.ts';
import type { Client } from '../client.ts';
import { liveDataset } from '../datasets/live-dataset.ts';
import { computedByValue } from '../signals.ts';
import { narrowingFor, type Narrowing } from './narrowing.ts';

export type Problem = WidgetProblem | QueryProblem;

/** Settings together with the results that answer them. */
export interface Drawing extends ReadWidget {
  columns: readonly Column[];
  results: Results;
  scope: Scope;
  isPartlyFiltered: boolean;
  /** When the clock alone may next change the results. */
  until: number;
}

export type WidgetState =
  { status: 'loading' } | { status: 'problem'; problem: Problem } | ({ status: 'ready' } & Drawing);

export interface WidgetInputs {
  /** Absent while its board loads, and once it is deleted. */
  widget: ReadonlySignal<Widget | undefined>;
  view: ReadonlySignal<BoardView>;
  /** The rows that a table has room for. */
  page: ReadonlySignal<Page | undefined>;
}

const LOADING: WidgetState = { status: 'loading' };
const NO_COLUMNS: Column[] = [];

/**
 * Asks a widget's question and keeps it answered. After a change of settings or filters there is
 * no state until the new answer is in, so new settings never meet old numbers.
 */
export function answerWidget(
  client: Client,
  { widget, view, page }: WidgetInputs,
): ReadonlySignal<WidgetState | undefined> {
  // Moving or renaming a widget asks nothing new.
  const settings = computedByValue(() => {
    if (!widget.value) return undefined;
    const { id, kind, config, dataset_id, file_id } = widget.value;
    return { id, kind, config, dataset_id, file_id, title: '' };
  });
  const datasetId = computed(() => settings.value?.dataset_id ?? null);
  const columns = computed(() => columnsOf(client, datasetId.value));

  const checked = computed(() =>
    settings.value && columns.value !== undefined
      ? readWidget(settings.value, columns.value ?? undefined)
      : undefined,
  );
  const narrowing = computed(() => settings.value && narrow(client, settings.value, view.value));

  const question = computed((): Omit<Drawing, 'results' | 'until'> | undefined => {
    if (!checked.value || checked.value.problem || !narrowing.value) return undefined;
    const { filter, isPartial } = narrowing.value;
    return {
      ...checked.value.widget,
      columns: columns.value ?? NO_COLUMNS,
      scope: { filter, range: view.value.range, page: page.value },
      isPartlyFiltered: isPartial,
    };
  });
  const queries = computedByValue(() => {
    const asked = question.value;
    return asked?.spec.queries(asked.config, asked.columns, asked.scope) ?? {};
  });
  const askedOf = computed(() => (Object.keys(queries.value).length > 0 ? datasetId.value : null));
  // One for each dataset, so that an answer about another is never shown.
  const answerSignal = computed(() =>
    askedOf.value ? liveDataset(client, askedOf.value).answer(queries) : undefined,
  );

  return computed((): WidgetState | undefined => {
    if (checked.value?.problem) return { status: 'problem', problem: checked.value.problem };
    if (!question.value) return LOADING;
    if (!answerSignal.value)
      return { status: 'ready', ...question.value, results: {}, until: Infinity };
    const answer = answerSignal.value.value;
    if (!answer) return LOADING;
    if (answer.queries !== queries.value) return undefined;

    const problem = Object.values(answer.results).find((result) => result.kind === 'problem');
    if (problem) return { status: 'problem', problem };
    return {
      status: 'ready',
      ...question.value,
      results: answer.results as Results,
      until: answer.until,
    };
  });
}

/** A note or picture with no title of its own is drawn without one. */
export function isBare({ title, dataset_id }: Widget): boolean {
  return title === '' && !dataset_id;
}

/** Says where a widget does not follow the board's dates, so that nobody takes it for doing so. */
export function rangeNote(
  { spec, config, scope, columns }: Drawing,
  timeZone: string,
): string | undefined {
  if (spec.needs !== 'dataset') return undefined;
  const selection = rowSelectionSchema.parse(config);
  if (scope.range && !dateColumnOf(selection, columns)) return 'All time';
  return selection.range && describeRange(selection.range, timeZone);
}

/** Undefined while the dataset loads, and null if there is none. */
export function columnsOf(client: Client, datasetId: string | null): Column[] | null | undefined {
  return datasetId ? liveDataset(client, datasetId).columns.value : null;
}

/** Undefined until every dataset that a filter names has loaded: a total must not show unfiltered. */
function narrow(
  client: Client,
  { id, dataset_id }: Pick<Widget, 'id' | 'dataset_id'>,
  { filters }: BoardView,
): Narrowing | undefined {
  const applying = dataset_id ? filters.filter(({ widget }) => widget !== id) : [];
  if (applying.map(({ dataset }) => columnsOf(client, dataset)).includes(undefined))
    return undefined;
  return narrowingFor(applying, dataset_id, (dataset) => columnsOf(client, dataset) ?? NO_COLUMNS);
}
