import { atom } from 'jotai';
import { atomFamily } from 'jotai-family';
import type { Widget } from '../../../model/board.ts';
import type { Typing } from '../../../model/text-merge.ts';
import type { EntityPreview } from '../../../sync/edit.ts';
import { showToast } from '../../../ui/toast.ts';
import { client } from '../../state/client.ts';
import { userIdAtom } from '../../state/session.ts';
import { store } from '../../state/store.ts';
import { asStored, holds, valuesFor, type Fields } from './fields.ts';
import { History, type FieldEdit } from './history.ts';

/** A change that follows from another, and is dropped if its widget is not as expected. */
export interface SideEffect {
  id: string;
  set: Fields;
  expected: Fields;
}

/** Sends one person's edits of one board, and keeps them for undoing. */
export class BoardEditor {
  readonly boardId: string;
  readonly stepsAtom = atom({ canUndo: false, canRedo: false });
  readonly #history = new History();
  /** So that a restored widget can show before the database has answered. */
  readonly #deleted = new Map<string, Widget>();

  constructor(boardId: string) {
    this.boardId = boardId;
  }

  get widgets(): ReadonlyMap<string, Widget> {
    return client.board(this.boardId).peek().entities?.widgets ?? new Map();
  }

  add(widget: Widget): void {
    const preview = [{ view: 'widgets', put: widget }];
    void client.edit({
      stream: this.boardId,
      call: 'edit_widgets',
      args: { board: this.boardId, additions: [widget] },
      preview,
    });
    this.#record([presenceChange(widget, false)]);
  }

  delete(widget: Widget): void {
    this.#make([presenceChange(widget, true)]);
  }

  restore(widget: Widget): void {
    if (this.widgets.has(widget.id)) return;
    this.#deleted.set(widget.id, widget);
    this.#make([presenceChange(widget, false)]);
  }

  /** Changes a text widget's text, keeping whatever colleagues have typed meanwhile. */
  type(id: string, typing: Typing): void {
    const after = { config: { markdown: typing.after } };
    void client.edit({
      stream: this.boardId,
      call: 'replace_text',
      args: { board: this.boardId, widget: id, before: typing.before, after: typing.after },
      caret: typing.caret,
      preview: this.#preview({ id, before: {}, after }),
    });
    this.#record([{ id, before: { config: { markdown: typing.before } }, after }]);
  }

  /** Patches a widget or, given the board's id, the board. */
  patch(id: string, patch: Fields, sideEffects: SideEffect[] = []): void {
    const after = asStored(patch);
    const present = this.#read(id);
    const incidental = sideEffects
      .filter((it) => holds(this.#read(it.id), it.expected))
      .map((it) => ({ id: it.id, before: it.expected, after: it.set, incidental: true }));
    if (holds(present, after) && incidental.length === 0) return;
    this.#make([{ id, before: valuesFor(present, after), after }, ...incidental]);
  }

  undo(): void {
    this.#replay(this.#history.undo(this.#read));
  }

  redo(): void {
    this.#replay(this.#history.redo(this.#read));
  }

  readonly #read = (id: string): Fields => {
    const entities = client.board(this.boardId).peek().entities;
    const row = entities?.widgets.get(id) ?? entities?.boards.get(id);
    return { ...row, deleted: !row };
  };

  #make(changes: FieldEdit[]): void {
    this.#send(changes, (change) => (change.incidental ? change.before : undefined));
    this.#record(changes);
  }

  /** The database checks again, for a colleague's change that has not arrived here yet. */
  #replay(changes: FieldEdit[] | undefined): void {
    this.#showSteps();
    if (changes?.length === 0) {
      showToast('Someone has changed that since, so it was left as it is.', { id: 'spared' });
    } else if (changes) {
      this.#send(changes, ({ before, after, content }) =>
        after.deleted ? { ...before, ...content } : before,
      );
    }
  }

  #send(changes: FieldEdit[], expectedOf: (change: FieldEdit) => Fields | undefined): void {
    const board = this.boardId;
    const previews = changes.flatMap((change) => this.#preview(change));
    const ofBoard = changes.find(({ id }) => id === board);
    if (ofBoard) {
      const args = { board, patch: ofBoard.after, expected: expectedOf(ofBoard) };
      void client.edit({ stream: board, call: 'update_board', args, preview: previews });
      return;
    }
    const patches = changes.map((change) => {
      const { id, after, incidental } = change;
      return { id, set: after, expected: expectedOf(change), incidental };
    });
    void client.edit({
      stream: board,
      call: 'edit_widgets',
      args: { board, patches },
      preview: previews,
    });
  }

  #preview({ id, after }: FieldEdit): EntityPreview[] {
    const view = id === this.boardId ? 'boards' : 'widgets';
    if (!('deleted' in after)) return [{ view, id, patch: after }];

    const widget = this.widgets.get(id) ?? this.#deleted.get(id);
    if (!widget) return [];
    this.#deleted.set(id, widget);
    return [after.deleted ? { view, id, remove: true } : { view, put: widget }];
  }

  #record(changes: FieldEdit[]): void {
    this.#history.record(changes, Date.now());
    this.#showSteps();
  }

  #showSteps(): void {
    const { canUndo, canRedo } = this.#history;
    store.set(this.stepsAtom, { canUndo, canRedo });
  }
}

/** The row is left out of the content, since it changes whenever a neighbour moves. */
function presenceChange(widget: Widget, deleted: boolean): FieldEdit {
  const { id, kind, title, dataset_id, file_id, config, x, w, h } = widget;
  const content = { kind, title, dataset_id, file_id, config, x, w, h };
  return { id, before: { deleted: !deleted }, after: { deleted }, content };
}

/** A board's history lasts until the page is reloaded or someone else signs in. */
export const boardEditorAtom = atomFamily((boardId: string) =>
  atom((get) => {
    get(userIdAtom);
    return new BoardEditor(boardId);
  }),
);
