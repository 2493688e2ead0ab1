import { computed, type ReadonlySignal } from '@preact/signals-core';
import type { BoardView, Widget } from '../../model/board.ts';
import type { Clock } from '../../model/calendar.ts';
import type { DateRange } from '../../model/filter.ts';
import type { QueryProblem } from '../../model/result.ts';
import type { Page, Results } from '../../widgets/contract.ts';
import type { NumberConfig } from '../../widgets/number/spec.ts';
import type { WidgetProblem } from '../../widgets/read-config.ts';
import { readWidget } from '../../widgets/read-widget.ts';
import type { Client } from '../client.ts';
import { liveDataset } from '../datasets/live-dataset.ts';
import type { Queries } from '../datasets/worker-dataset.ts';
import type { Answer } from '../datasets/worker-link.ts';
import { computedByValue } from '../signals.ts';
import { againstTarget, withheld } from '../targets/judge.ts';
import { aimOf, planTarget, type TargetPlan } from '../targets/plan.ts';
import { withoutStrandedGoal } from '../targets/typed-goal.ts';
import { coverageQueries, withShortfalls } from './coverage.ts';
import type { Doubt } from './doubt.ts';
import { footingOf } from './footing.ts';
import { noteQueries, withNotes } from './notes.ts';
import { withValueOrder } from './ordering.ts';
import { columnsOf, metricsOf, narrow, questionOf, type Question } from './question.ts';
import { historyQueries, trackingOf, withHistory } from './tracked.ts';

export type Problem = WidgetProblem | QueryProblem;

/** A question together with the results that answer it. */
export interface Drawing extends Question {
  results: Results;
  doubt?: Doubt;
  /** All that its numbers rest on, its own first. It is late if any of them is. */
  datasets: string[];
  /** When the clock alone may next change the results. */
  until: number;
}

export type WidgetState =
  { status: 'loading' } | { status: 'problem'; problem: Problem } | ({ status: 'ready' } & Drawing);

export interface WidgetInputs {
  /** Absent while its board loads, and once it is deleted. */
  widget: ReadonlySignal<
    Pick<Widget, 'id' | 'kind' | 'config' | 'dataset_id' | 'file_id'> | undefined
  >;
  view: ReadonlySignal<BoardView>;
  /** That of the board's default view, for which goals are typed. */
  usualRange: ReadonlySignal<DateRange | undefined>;
  /** The rows that a table has room for. */
  page: ReadonlySignal<Page | undefined>;
}

const LOADING: WidgetState = { status: 'loading' };
const NO_ANSWER: Answer = { queries: {}, results: {}, until: Infinity };

/**
 * Asks a widget's question and keeps it answered. After a change of settings or filters there is
 * no state until the new answer is in, so new settings never meet old numbers.
 */
export function answerWidget(
  client: Client,
  { widget, view, usualRange, page }: WidgetInputs,
): ReadonlySignal<WidgetState | undefined> {
  // Moving or renaming a widget asks nothing new.
  const settings = computedByValue(() => {
    if (!widget.value) return undefined;
    const { id, kind, config, dataset_id, file_id } = widget.value;
    return { id, kind, config, dataset_id, file_id };
  });
  const datasetId = computed(() => settings.value?.dataset_id ?? null);
  const columns = computed(() => columnsOf(client, datasetId.value));
  const metrics = computed(() => metricsOf(client, datasetId.value));

  const checked = computed(() =>
    settings.value && columns.value !== undefined
      ? readWidget(settings.value, columns.value ?? undefined, metrics.value)
      : undefined,
  );
  const narrowing = computed(() => settings.value && narrow(client, settings.value, view.value));
  const asked = computed(() => {
    if (!checked.value || checked.value.problem || !narrowing.value) return undefined;
    const scope = { ...narrowing.value, range: view.value.range, page: page.value };
    return questionOf(checked.value.widget, datasetId.value, columns.value, scope);
  });
  const tracking = computed(() => asked.value && trackingOf(asked.value, metrics.value));
  const question = computed(() => tracking.value?.question ?? asked.value);
  const historyId = computed(() => tracking.value?.history?.dataset ?? null);

  const aim = computed(() => question.value && aimOf(question.value, metrics.value));
  const sheetId = computed(() => {
    const target = aim.value?.target;
    return target && 'dataset' in target ? target.dataset : null;
  });
  const sheet = computedByValue(() => {
    const [id, sheetColumns] = [sheetId.value, columnsOf(client, sheetId.value)];
    if (!id || !sheetColumns) return sheetColumns === undefined ? 'loading' : undefined;
    return {
      id,
      name: liveDataset(client, id).state.value.dataset?.name ?? '',
      columns: sheetColumns,
    };
  });
  const planned = computed((): { plan?: TargetPlan; doubt?: Doubt } => {
    if (!question.value || !aim.value || sheet.value === 'loading') return {};
    const outcome = planTarget(question.value, aim.value, sheet.value);
    return outcome && 'detail' in outcome ? { doubt: outcome } : { plan: outcome };
  });

  const notes = computedByValue(
    () =>
      (datasetId.value && liveDataset(client, datasetId.value).state.value.dataset?.notes) || [],
  );
  const answer = ask(client, datasetId, () => ({
    ...(planned.value.plan ?? question.value)?.queries,
    ...(question.value && coverageQueries(question.value)),
    ...(question.value && noteQueries(question.value, notes.value)),
  }));
  const sheetAnswer = ask(client, sheetId, (): Queries => {
    const quotas = planned.value.plan?.quotas;
    return quotas ? { quotas } : {};
  });
  const historyAnswer = ask(client, historyId, () => {
    const history = tracking.value?.history;
    return history && columnsOf(client, history.dataset) !== null
      ? historyQueries(history, client.calendar.value)
      : {};
  });
  const footing = computedByValue(
    () => question.value && footingOf(client, question.value, planned.value.plan),
  );

  return computed((): WidgetState | undefined => {
    if (checked.value?.problem) return { status: 'problem', problem: checked.value.problem };
    const [own, quotas, recorded] = [answer.value, sheetAnswer.value, historyAnswer.value];
    if (!question.value || !footing.value || sheet.value === 'loading' || own === 'loading')
      return LOADING;
    if (own === 'outdated' || typeof quotas === 'string' || typeof recorded === 'string')
      return undefined;
    const problem = Object.values(own.results).find((result) => result.kind === 'problem');
    if (problem) return { status: 'problem', problem };

    const { plan, doubt } = planned.value;
    const clock = { ...client.calendar.value, now: client.host.now() };
    const judged = plan
      ? againstTarget(plan, own.results as Results, quotas.results.quotas, clock)
      : withheld(
          own.results as Results,
          doubt ? { doubt } : withoutStrandedGoal(question.value, usualRange.value),
        );
    const history = tracking.value?.history;
    const config = question.value.config as NumberConfig;
    const results = finishResults(question.value, judged.results, clock);
    return {
      status: 'ready',
      ...question.value,
      ...judged,
      results: history
        ? withHistory(results, recorded.results as Results, history, config, clock)
        : withNotes(question.value, results, notes.value, clock),
      doubt: footing.value.doubt ?? judged.doubt ?? tracking.value?.doubt,
      datasets: [...footing.value.datasets, ...(history ? [history.dataset] : [])],
      until: Math.min(own.until, quotas.until, recorded.until),
    };
  });
}

/** What a view needs besides the engine's answers: which buckets are partial, and the groups' order. */
export function finishResults(question: Question, results: Results, clock: Clock): Results {
  return withValueOrder(question, withShortfalls(question, results, clock), clock);
}

/** Keeps some queries answered. The answer is `outdated` for a moment after they change. */
export function ask(
  client: Client,
  datasetId: ReadonlySignal<string | null>,
  readQueries: () => Queries,
): ReadonlySignal<Answer | 'loading' | 'outdated'> {
  const queries = computedByValue(readQueries);
  const askedOf = computed(() => (Object.keys(queries.value).length > 0 ? datasetId.value : null));
  // One for each dataset, so that an answer about another is never shown.
  const answer = computed(() =>
    askedOf.value ? liveDataset(client, askedOf.value).answer(queries) : undefined,
  );
  return computed(() => {
    if (!answer.value) return NO_ANSWER;
    const latest = answer.value.value;
    if (!latest) return 'loading';
    return latest.queries === queries.value ? latest : 'outdated';
  });
}

/** A note or picture with no title of its own is drawn without one. */
export function isBare({ title, dataset_id }: Widget): boolean {
  return title === '' && !dataset_id;
}
