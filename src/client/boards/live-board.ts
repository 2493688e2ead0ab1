import { computed, signal, type ReadonlySignal } from '@preact/signals-core';
import { dequal } from 'dequal';
import type { Board, BoardView, Widget } from '../../model/board.ts';
import type { PublishedWidget } from '../../model/publication.ts';
import type { Page } from '../../widgets/contract.ts';
import type { Client } from '../client.ts';
import type { LiveResults } from '../publishing/follow-results.ts';
import { byId, computedByValue } from '../signals.ts';
import { defaultViewOf, NO_VIEW } from './narrowing.ts';
import { answerWidget, type WidgetState } from './widget-state.ts';

export interface StandIn {
  widget: PublishedWidget;
  /** Set if they are out of date. */
  staleSince?: string;
}

export interface LiveWidget {
  /** Absent while a new question waits for its answer. */
  settled: ReadonlySignal<WidgetState | undefined>;
  /** The same, with the last drawing left on show meanwhile. */
  state: ReadonlySignal<WidgetState>;
  /** Its published results, while it is loading and they answer the same question. */
  standIn: ReadonlySignal<StandIn | undefined>;
  /** Asks for the rows that a table has room for. */
  showPage: (page: Page) => void;
}

/** A board under one view, with its widgets answered for as long as each is watched. */
export class LiveBoard {
  /** Absent until loaded, and while deleted. */
  readonly board: ReadonlySignal<Board | undefined>;
  readonly widgets: ReadonlySignal<Widget[]>;
  readonly view: ReadonlySignal<BoardView>;
  readonly widget: (id: string) => LiveWidget;

  /** `chooseView` is given the board's default, and may read signals. */
  constructor(
    client: Client,
    id: string,
    chooseView: (byDefault: BoardView) => BoardView = (byDefault) => byDefault,
  ) {
    const stream = client.board(id);
    const widgetsById = computed(() => stream.value.entities?.widgets);
    this.board = computed(() => stream.value.entities?.boards.get(id));
    this.widgets = computed(() => [...(widgetsById.value?.values() ?? [])]);
    this.view = computedByValue(() =>
      chooseView(this.board.value ? defaultViewOf(this.board.value) : NO_VIEW),
    );

    const usualRange = computedByValue(
      () => this.board.value && defaultViewOf(this.board.value).range,
    );

    this.widget = byId((widgetId) => {
      const widget = computed(() => widgetsById.value?.get(widgetId));
      const page = signal<Page>();
      const settled = answerWidget(client, { widget, view: this.view, usualRange, page });
      let last: WidgetState = { status: 'loading' };
      const state = computed(() => (last = settled.value ?? last));
      return {
        settled,
        state,
        standIn: computedByValue(() =>
          state.value.status === 'loading' && widget.value?.dataset_id
            ? standInFor(widget.value, this.view.value, client.publishedBoard(id).value)
            : undefined,
        ),
        showPage(wanted) {
          page.value = wanted;
        },
      };
    });
  }
}

function standInFor(
  { id, board_id, kind, config, dataset_id }: Widget,
  view: BoardView,
  { boards, stale }: LiveResults,
): StandIn | undefined {
  const board = boards?.[board_id];
  const widget = board?.widgets[id];
  const isSameQuestion =
    dequal(board?.head.view, view) && dequal(widget?.settings, { kind, config, dataset_id });
  return widget?.drawing && isSameQuestion ? { widget, staleSince: stale[board_id] } : undefined;
}
