import { createStore, del, update, values } from 'idb-keyval';
import type { Edit } from '../../sync/edit.ts';
import type { OutboxStorage } from '../../sync/outbox.ts';

interface KeptEdit {
  userId: string;
  order: number;
  edit: Edit;
}

const keptEdits = createStore('tallywall-outbox', 'edits');

let lastOrder = 0;

// Without IndexedDB an edit is still sent; it just cannot outlive the page.
const warn = (error: unknown): void => console.warn('Edits cannot be kept across a reload.', error);

/** Edits that only this page has. The parts of a large paste take seconds to be written. */
const unkept = new Set<string>();
const askBeforeLeaving = (event: BeforeUnloadEvent): void => event.preventDefault();

function markUnkept({ id }: Edit): void {
  unkept.add(id);
  addEventListener('beforeunload', askBeforeLeaving);
}

function markSafe({ id }: Edit): void {
  unkept.delete(id);
  if (unkept.size === 0) removeEventListener('beforeunload', askBeforeLeaving);
}

/** All of a user's tabs share it. What release 0.1.0 left here must go on being read. */
export function outboxStorage(userId: string): OutboxStorage {
  return {
    async load() {
      const kept = await values<KeptEdit>(keptEdits).catch(warn);
      return (kept ?? [])
        .filter((it) => it.userId === userId)
        .toSorted((a, b) => a.order - b.order)
        .map(({ edit }) => edit);
    },
    save(edit) {
      const order = (lastOrder = Math.max(lastOrder + 1, Date.now()));
      const keep = (old?: KeptEdit): KeptEdit => ({ userId, order: old?.order ?? order, edit });
      markUnkept(edit);
      update(edit.id, keep, keptEdits).then(() => markSafe(edit), warn);
    },
    remove(edit) {
      markSafe(edit);
      del(edit.id, keptEdits).catch(warn);
    },
    join(onMessage) {
      const channel = new BroadcastChannel(`tallywall-outbox:${userId}`);
      channel.addEventListener('message', ({ data }) => onMessage(data));
      return { post: channel.postMessage.bind(channel), close: () => channel.close() };
    },
  };
}
