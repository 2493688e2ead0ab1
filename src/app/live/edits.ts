import { atom } from 'jotai';
import { newId } from '../../model/id.ts';
import { FIRST_DRAFT_ROW_ID, type RowId } from '../../model/row.ts';
import type { EditAnswer, EntityPreview, RowEdit } from '../../sync/edit.ts';
import { Outbox } from '../../sync/outbox.ts';
import { withRetries } from '../../sync/retry.ts';
import { transport } from './backend.ts';
import { outboxStorage } from './outbox-storage.ts';
import { userIdAtom } from './session.ts';
import { store } from './store.ts';

export const waitingEditsAtom = atom(0);

let current: { userId: string; outbox: Outbox } | undefined;

/** The signed-in person's outbox. What it holds when they leave waits for their next sign-in. */
export function outbox(): Outbox {
  const userId = store.get(userIdAtom) ?? '';
  if (current?.userId !== userId) {
    current?.outbox.stop();
    current = { userId, outbox: openOutbox(userId) };
  }
  return current.outbox;
}

store.sub(userIdAtom, outbox);

function openOutbox(userId: string): Outbox {
  return new Outbox({
    transport,
    storage: outboxStorage(userId),
    onWaiting: (count) => store.set(waitingEditsAtom, count),
    onRefused: ({ message }) => void showRefusal(message),
  });
}

async function showRefusal(message: string): Promise<void> {
  // The app has loaded this already. A wall screen makes no edits, and is spared it.
  const { showErrorToast } = await import('../../ui/toast.ts');
  showErrorToast('Your change was not saved', { description: message, id: message });
}

/**
 * Calls a SQL write function by way of the outbox, showing `preview` until `stream` confirms it.
 * A refusal is shown to the person and resolves with nothing.
 */
export function sendEdit(
  stream: string,
  call: string,
  args: object,
  preview: EntityPreview[] = [],
): Promise<EditAnswer | undefined> {
  return outbox().send({ id: newId(), stream, call, args, preview });
}

/** The same for rows. `byHand` marks the cells as typed, which imports warn before overwriting. */
export function editRows(
  dataset: string,
  rows: Partial<RowEdit>,
  { byHand = true } = {},
): Promise<EditAnswer | undefined> {
  const edit = { add: [], patch: [], remove: [], ...rows };
  return outbox().send({ id: newId(), stream: dataset, rows: edit, byHand });
}

let lastDraftId = 0;

/** Taken from the clock, so that drafts kept from before a reload never clash with new ones. */
export function newDraftRowId(): RowId {
  lastDraftId = Math.max(lastDraftId + 1, FIRST_DRAFT_ROW_ID + Date.now() * 1000);
  return lastDraftId;
}

/** For a write whose answer or refusal a form is waiting on. Rides out a short outage. */
export function request<Answer>(call: string, args: object): Promise<Answer> {
  const mutation = newId();
  return withRetries(() => transport.call<Answer>(call, { ...args, mutation }));
}
