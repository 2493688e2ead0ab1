import { computed, signal, type ReadonlySignal } from '@preact/signals-core';
import { ALERT_LIMITS, type AlertRule } from '../../model/alert.ts';
import { isStored } from '../../model/column.ts';
import { formatCount } from '../../model/format.ts';
import type { PrintsQuery } from '../../model/query.ts';
import type { Source } from '../../model/source.ts';
import type { WidgetConfig } from '../../widgets/contract.ts';
import { widgetFilter } from '../../widgets/questions/row-selection.ts';
import { readWidget } from '../../widgets/read-widget.ts';
import { NO_VIEW } from '../boards/narrowing.ts';
import { columnsOf } from '../boards/question.ts';
import { answerWidget, ask } from '../boards/widget-state.ts';
import type { Client } from '../client.ts';
import { liveDataset } from '../datasets/live-dataset.ts';
import type { Queries } from '../datasets/worker-dataset.ts';
import { computedByValue } from '../signals.ts';
import { unreadable, type Reading } from './finding.ts';
import { readLateness } from './lateness.ts';
import { judgeValues } from './values.ts';

/**
 * Keeps an alert's question answered and judged, for its form and for the runner alike. There is no
 * reading until all that it rests on has loaded. `sources` are the workspace's.
 */
export function readAlert(
  client: Client,
  dataset: string,
  rule: AlertRule,
  sources: () => Iterable<Source>,
): ReadonlySignal<Reading | undefined> {
  if (rule.when === 'late') return readLateness(client, dataset, sources);
  return rule.when === 'row' ? readRows(client, dataset, rule) : readValues(client, dataset, rule);
}

/** The widget that asks what a rule does, so that the two can never differ. */
function asWidget(rule: AlertRule): { kind: string; config: WidgetConfig } {
  const { measure = { op: 'count' }, filter, range, dateColumn, groupBy, format } = rule;
  const { goal, direction, workingDays } = rule;
  const showTarget = rule.when !== 'limit';
  const shared = { filter, range, dateColumn, direction, workingDays, showTarget };
  if (groupBy) return { kind: 'table', config: { ...shared, groupBy, measures: [measure] } };
  return showTarget
    ? { kind: 'progress', config: { ...shared, measure, format, goal, pace: true } }
    : { kind: 'number', config: { ...shared, measure, format } };
}

function readValues(
  client: Client,
  dataset: string,
  rule: AlertRule,
): ReadonlySignal<Reading | undefined> {
  const answered = answerWidget(client, {
    widget: signal({ id: '', dataset_id: dataset, file_id: null, ...asWidget(rule) }),
    view: signal(NO_VIEW),
    usualRange: signal(undefined),
    page: signal(undefined),
  });
  // A group with no rows in the range is as far below as can be, so its rows of any date name it.
  const { groupBy: column, filter } = rule;
  const known = ask(client, signal(dataset), (): Queries => {
    const isWanted = column && rule.when === 'limit' && rule.below !== undefined;
    return isWanted && answered.value?.status === 'ready'
      ? { groups: { kind: 'summary', measures: [], groupBy: [{ column }], filter } }
      : {};
  });

  return computed(() => {
    const [state, others] = [answered.value, known.value];
    if (!state || state.status === 'loading' || typeof others === 'string') return undefined;
    if (state.status === 'problem') return unreadable(state.problem.message, dataset);
    const { groups } = others.results;
    const judged = judgeValues(
      rule,
      state,
      groups?.kind === 'summary' ? groups.marks : [],
      client.calendar.value,
    );
    if (typeof judged === 'string') return unreadable(judged, dataset);
    const { doubt, datasets, until } = state;
    return { findings: judged, doubt: doubt?.note && doubt.detail, datasets, until };
  });
}

function readRows(
  client: Client,
  dataset: string,
  { filter, range, dateColumn }: AlertRule,
): ReadonlySignal<Reading | undefined> {
  const selection = { filter, range, dateColumn };
  const key = computedByValue(() => liveDataset(client, dataset).state.value.dataset?.key_columns);
  const checked = computed(() => {
    const columns = columnsOf(client, dataset);
    if (!columns) return undefined;
    return { columns, ...readWidget({ kind: 'number', config: selection }, columns) };
  });
  const answer = ask(client, signal(dataset), (): Queries => {
    if (!checked.value || checked.value.problem) return {};
    const { columns } = checked.value;
    return {
      rows: {
        kind: 'prints',
        filter: widgetFilter(selection, columns, {}),
        columns: key.value?.length ? key.value : columns.filter(isStored).map(({ id }) => id),
        limit: ALERT_LIMITS.rows,
      },
    };
  });

  return computed(() => {
    if (!checked.value || typeof answer.value === 'string') return undefined;
    const { columns, problem } = checked.value;
    const { queries, results, until } = answer.value;
    if (problem) return unreadable(problem.message, dataset);
    if (results.rows?.kind === 'problem') return unreadable(results.rows.message, dataset);
    if (results.rows?.kind !== 'prints') return undefined;
    if (results.rows.rowCount > ALERT_LIMITS.rows) {
      const most = formatCount(ALERT_LIMITS.rows, 'row');
      return unreadable(
        `More than ${most} meet the condition. Narrow it, perhaps by date.`,
        dataset,
      );
    }
    const rows = {
      prints: results.rows.prints,
      basis: (queries.rows as PrintsQuery).columns.join(),
      isKeyed: Boolean(key.value?.length),
      columns,
    };
    return { findings: new Map(), rows, datasets: [dataset], until };
  });
}
