import { computed, type ReadonlySignal } from '@preact/signals-core';
import {
  boardViewSchema,
  type BoardFilter,
  type BoardView,
  type Widget,
} from '../../model/board.ts';
import { isTemporal } from '../../model/column.ts';
import { conjuncts } from '../../model/filter.ts';
import {
  MAX_PUBLISHED_ROWS,
  type Audience,
  type BoardHead,
  type PublishedBoard,
} from '../../model/publication.ts';
import { describeFilter, describeRange } from '../../widgets/labels/describe-filter.ts';
import { isDivided } from '../../widgets/questions/grouping.ts';
import { LiveBoard } from '../boards/live-board.ts';
import { narrowedView, narrowingFor, type Narrowing } from '../boards/narrowing.ts';
import { columnsOf, knownColumns, metricsOf } from '../boards/question.ts';
import type { Drawing } from '../boards/widget-state.ts';
import { widgetTitle } from '../boards/widget-title.ts';
import type { Client } from '../client.ts';
import { latenessOf } from '../datasets/lateness.ts';
import { liveDataset } from '../datasets/live-dataset.ts';
import { earliestPositions } from '../datasets/source-feeds.ts';
import { byId, computedByValue } from '../signals.ts';
import { tickingClock } from '../ticking-clock.ts';
import {
  BEYOND_FILTER,
  LOST_FILTER,
  publishedWidget,
  type AnsweredWidget,
  type Withheld,
} from './published-widget.ts';

/** A view that cannot be read must not show everything. No dataset has this id, so it reaches none. */
const UNREADABLE_VIEW: BoardView = {
  filters: [
    { dataset: '00000000-0000-4000-8000-000000000000', filter: { column: '', op: 'blank' } },
  ],
};

export interface BoardResults extends PublishedBoard {
  /** The change that each stream had reached, by the stream's id. */
  positions: Record<string, number>;
  /** When the clock alone may next change them. */
  holdsUntil: number;
  /** The titles of the widgets that show rows one by one. */
  withRows: string[];
}

/**
 * A board as an audience gets it. The runner publishes this, and the share dialog previews it.
 * Absent while any widget is still being worked out, so that all of it is of one moment.
 */
export function boardResults(
  client: Client,
  boardId: string,
  audience: Audience,
): ReadonlySignal<BoardResults | undefined> {
  const own = ownViewOf(audience);
  const presented = presentedViewOf(audience);
  const live = new LiveBoard(client, boardId, (byDefault) =>
    audience.kind === 'members' ? byDefault : (presented ?? narrowedView(byDefault, own)),
  );
  const widgets = computed(() =>
    live.widgets.value.filter(({ id }) => id === (audience.widget ?? id)),
  );
  const now = tickingClock(client);

  const lateness = byId((datasetId) =>
    computedByValue(() => {
      const { dataset } = liveDataset(client, datasetId).state.value;
      const late = dataset && latenessOf(dataset, now.value, client.calendar.value.timeZone);
      return late && { dataset: dataset.name, ...late };
    }),
  );

  /** A filter that cannot narrow a widget would show a link's visitor everything. */
  function whyWithheld(widget: Widget): Withheld | undefined {
    if (audience.kind !== 'share' || !widget.dataset_id) return undefined;
    if (narrowingOf(client, own.filters, widget).isPartial) return BEYOND_FILTER;
    return live.view.value.filters.some((it) => isLost(client, it)) ? LOST_FILTER : undefined;
  }

  function answered(
    widget: Widget,
  ): (AnsweredWidget & Pick<Drawing, 'until' | 'datasets'>) | undefined {
    const state = live.widget(widget.id).settled.value;
    const columns = columnsOf(client, widget.dataset_id);
    if (!state || state.status === 'loading' || columns === undefined) return undefined;
    const title = widgetTitle(widget, columns, metricsOf(client, widget.dataset_id));
    if (state.status === 'problem')
      return { widget, title, answer: state.problem, until: Infinity, datasets: [] };

    return {
      widget,
      title,
      answer: whyWithheld(widget) ?? state,
      late: state.datasets.map((id) => lateness(id).value).find(Boolean),
      selected: presented?.filters.find((it) => it.widget === widget.id)?.filter,
      until: state.until,
      datasets: state.datasets,
    };
  }

  const publication = byId((id) => {
    live.widget(id).showPage({ offset: 0, limit: MAX_PUBLISHED_ROWS });
    const widget = computed(() => widgets.value.find((it) => it.id === id));
    return computed(() => {
      const found = widget.value && answered(widget.value);
      return (
        found && { ...found, published: publishedWidget(found, audience, client.calendar.value) }
      );
    });
  });

  const head = computedByValue((): BoardHead => ({
    name: audience.kind === 'share' ? '' : (live.board.value?.name ?? ''),
    scope: describeScope(client, live.view.value, widgets.value, audience),
    calendar: client.calendar.value,
    view: audience.kind === 'members' ? live.view.value : undefined,
  }));

  return computed(() => {
    const all = widgets.value.map(({ id }) => publication(id).value);
    const datasets = [
      ...widgets.value.flatMap(({ dataset_id }) => dataset_id ?? []),
      ...all.flatMap((it) => it?.datasets ?? []),
      ...live.view.value.filters.map(({ dataset }) => dataset),
    ].map((id) => liveDataset(client, id).state.value);
    const { seq } = client.board(boardId).value;
    const isLoading = datasets.some(({ status, dataset }) => !dataset && status !== 'gone');
    if (!live.board.value || seq === undefined || isLoading) return undefined;
    if (!all.every((it) => it !== undefined)) return undefined;

    const held = datasets.map(({ dataset, positions }) => (dataset && positions) ?? {});
    return {
      head: head.value,
      widgets: Object.fromEntries(all.map(({ published }) => [published.id, published])),
      positions: { [boardId]: seq, ...earliestPositions(held) },
      withRows: all
        .filter(({ answer }) => showsRows(answer))
        .map(({ published }) => published.title),
      holdsUntil: Math.min(...all.map(({ until }) => until)),
    };
  });
}

/** Grouping by something that each row has to itself, such as an address, shows rows too. */
function showsRows(answer: AnsweredWidget['answer']): boolean {
  const main = typeof answer === 'object' && 'results' in answer ? answer.results.main : undefined;
  if (main?.kind !== 'summary') return main !== undefined;
  return !isDivided(main) && main.groupCount > 0 && main.groupCount >= main.rowCount * 0.8;
}

/** A mark that was picked in a widget narrows that widget too, once it is fixed for an audience. */
function ownViewOf({ view }: Audience): BoardView {
  const { range, filters } = boardViewSchema.safeParse(view).data ?? UNREADABLE_VIEW;
  return { range, filters: filters.map(({ dataset, filter }) => ({ dataset, filter })) };
}

/** A screen that a presenter has taken along shows just what they see. */
function presentedViewOf({ kind, view }: Audience): BoardView | undefined {
  const isPresented = kind === 'screen' && (view as { isPresented?: true }).isPresented;
  return isPresented ? boardViewSchema.safeParse(view).data : undefined;
}

function narrowingOf(client: Client, filters: BoardFilter[], widget: Widget): Narrowing {
  return narrowingFor(filters, widget.dataset_id, knownColumns(client), (id) =>
    metricsOf(client, id),
  );
}

/** Whether its dataset, or a column that it names, has been deleted. */
function isLost(client: Client, filter: BoardFilter): boolean {
  const columns = columnsOf(client, filter.dataset);
  return !columns || narrowingFor([filter], filter.dataset, () => columns).isPartial;
}

/** Names only what narrows something here. A filter's values may be secrets to a link's visitor. */
function describeScope(
  client: Client,
  { range, filters }: BoardView,
  widgets: Widget[],
  { kind }: Audience,
): string[] {
  const { timeZone } = client.calendar.value;
  const conditions = filters.flatMap((it) =>
    conjuncts(it.filter).map((filter) => ({ ...it, filter })),
  );
  const words = conditions.flatMap((condition) => {
    const columns = columnsOf(client, condition.dataset);
    if (!columns || isLost(client, condition))
      return kind === 'share' ? [] : ['A filter’s column was deleted, so it is ignored'];
    if (widgets.every((widget) => narrowingOf(client, [condition], widget).isPartial)) return [];
    return [kind === 'share' ? 'Filtered' : describeFilter(condition.filter, columns, timeZone)];
  });
  const isDated = range && widgets.some((widget) => followsBoardRange(client, widget));
  return [...new Set([...(isDated ? [describeRange(range, timeZone)] : []), ...words])];
}

function followsBoardRange(client: Client, { dataset_id, config }: Widget): boolean {
  const columns = columnsOf(client, dataset_id) ?? [];
  return !config.range && columns.some(({ type }) => isTemporal(type));
}
