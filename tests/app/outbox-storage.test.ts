// @vitest-environment happy-dom
import { setImmediate } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { outboxStorage } from '../../src/app/backend/outbox-storage.ts';

const writes = vi.hoisted(() => new Map());
vi.mock('idb-keyval', () => ({
  createStore: () => {},
  del: async () => {},
  update: (id) => new Promise((resolve, reject) => writes.set(id, { resolve, reject })),
}));

const storage = outboxStorage('ada');
const editOf = (id) => ({
  id,
  stream: 'a',
  rows: { add: [], patch: [], remove: [] },
  byHand: true,
});

async function asksBeforeLeaving() {
  await setImmediate();
  return !dispatchEvent(new Event('beforeunload', { cancelable: true }));
}

test('the page asks before it is left until every part of an edit is stored', async () => {
  for (const id of ['first', 'second']) storage.save(editOf(id));
  writes.get('first').resolve();
  expect(await asksBeforeLeaving()).toBe(true);
  writes.get('second').resolve();
  expect(await asksBeforeLeaving()).toBe(false);
});

test('an edit that cannot be stored holds the page until it is answered', async () => {
  vi.spyOn(console, 'warn').mockReturnValue();
  storage.save(editOf('large'));
  writes.get('large').reject(new Error('The disk is full.'));
  expect(await asksBeforeLeaving()).toBe(true);
  storage.remove(editOf('large'));
  expect(await asksBeforeLeaving()).toBe(false);
});
