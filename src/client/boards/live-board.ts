import { computed, signal, type ReadonlySignal } from '@preact/signals-core';
import type { Board, BoardView, Widget } from '../../model/board.ts';
import type { Page } from '../../widgets/contract.ts';
import type { Client } from '../client.ts';
import { byId, computedByValue } from '../signals.ts';
import { defaultViewOf, NO_VIEW } from './narrowing.ts';
import { answerWidget, columnsOf, type WidgetState } from './widget-state.ts';

export interface LiveWidget {
  state: ReadonlySignal<WidgetState>;
  /** Asks for the rows that a table has room for. */
  showPage: (page: Page) => void;
}

/** A board under one view, with its widgets answered for as long as each is watched. */
export class LiveBoard {
  /** Absent until loaded, and while deleted. */
  readonly board: ReadonlySignal<Board | undefined>;
  readonly widgets: ReadonlySignal<Widget[]>;
  readonly view: ReadonlySignal<BoardView>;
  /** Whether all its datasets are here. Watching this keeps them so. */
  readonly isLoaded: ReadonlySignal<boolean>;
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

    this.isLoaded = computed(() => {
      const datasets = [
        ...this.widgets.value.map(({ dataset_id }) => dataset_id),
        ...this.view.value.filters.map(({ dataset }) => dataset),
      ];
      const columns = datasets.map((dataset) => columnsOf(client, dataset));
      return this.board.value !== undefined && !columns.includes(undefined);
    });

    this.widget = byId((widgetId) => {
      const widget = computed(() => widgetsById.value?.get(widgetId));
      const page = signal<Page>();
      return {
        state: answerWidget(client, { widget, view: this.view, page }),
        showPage(wanted) {
          page.value = wanted;
        },
      };
    });
  }
}
