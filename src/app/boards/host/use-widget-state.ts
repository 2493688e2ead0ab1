import { atom, useAtomValue } from 'jotai';
import { useMemo, useState } from 'react';
import type { BoardView, Widget } from '../../../model/board.ts';
import type { Column } from '../../../model/column.ts';
import type { QueryProblem } from '../../../model/result.ts';
import type { Page, Results, Scope } from '../../../widgets/contract.ts';
import { readWidget, type ReadWidget, type WidgetProblem } from '../../../widgets/read-widget.ts';
import { useQueries } from '../../live/use-queries.ts';
import { narrowingFor, type Narrowing } from '../exploring/board-scope.ts';
import { columnsAtom } from './dataset-columns.ts';

export type Problem = WidgetProblem | QueryProblem;

/** Settings together with the results that answer them. */
export interface Drawing extends ReadWidget {
  columns: readonly Column[];
  results: Results;
  scope: Scope;
  isPartlyFiltered: boolean;
}

export type WidgetState =
  { status: 'loading' } | { status: 'problem'; problem: Problem } | ({ status: 'ready' } & Drawing);

const LOADING: WidgetState = { status: 'loading' };
const NO_COLUMNS: Column[] = [];

/**
 * Asks a widget's question and keeps it answered. After a change of settings or filters the last
 * drawing stays until the new answer is in, so new settings never meet old numbers.
 */
export function useWidgetState(widget: Widget, view: BoardView, page?: Page): WidgetState {
  const columns = useAtomValue(columnsAtom(widget.dataset_id));
  const narrowing = useNarrowing(widget, view);
  const { kind, config, dataset_id, file_id } = widget;
  const reading = useMemo(
    () => readWidget({ kind, config, dataset_id, file_id, title: '' }, columns ?? undefined),
    [kind, config, dataset_id, file_id, columns],
  );

  const question = useMemo(() => {
    if (reading.problem || !narrowing) return undefined;
    const scope = { filter: narrowing.filter, range: view.range, page };
    const known = columns ?? NO_COLUMNS;
    return { ...reading.widget, columns: known, scope, isPartlyFiltered: narrowing.isPartial };
  }, [reading, narrowing, columns, view.range, page]);

  const queries = question?.spec.queries(question.config, question.columns, question.scope) ?? {};
  const hasQueries = Object.keys(queries).length > 0;
  const answer = useQueries(hasQueries ? dataset_id : null, queries);

  const settled = useMemo((): WidgetState | undefined => {
    if (columns === undefined) return LOADING;
    if (reading.problem) return { status: 'problem', problem: reading.problem };
    if (!question) return LOADING;
    if (!hasQueries) return { status: 'ready', ...question, results: {}, isPartlyFiltered: false };
    if (!answer) return LOADING;
    if (!answer.isCurrent) return undefined;

    const problem = Object.values(answer.results).find((result) => result.kind === 'problem');
    if (problem) return { status: 'problem', problem };
    return { status: 'ready', ...question, results: answer.results as Results };
  }, [columns, reading, question, hasQueries, answer]);

  const [last, setLast] = useState(settled ?? LOADING);
  if (settled && settled !== last) setLast(settled);
  return settled ?? last;
}

/** Undefined until every dataset that a filter names has loaded: a total must not show unfiltered. */
function useNarrowing({ id, dataset_id }: Widget, { filters }: BoardView): Narrowing | undefined {
  const narrowingAtom = useMemo(
    () =>
      atom((get) => {
        const applying = dataset_id ? filters.filter(({ widget }) => widget !== id) : [];
        if (applying.some(({ dataset }) => get(columnsAtom(dataset)) === undefined))
          return undefined;
        const columnsOf = (dataset: string | null): Column[] =>
          get(columnsAtom(dataset)) ?? NO_COLUMNS;
        return narrowingFor(applying, columnsOf(dataset_id), columnsOf);
      }),
    [id, dataset_id, filters],
  );
  return useAtomValue(narrowingAtom);
}
