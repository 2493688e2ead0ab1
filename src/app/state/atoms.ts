// The client's signals as atoms. Mounting an atom watches its signal, which starts following it.
import type { ReadonlySignal } from '@preact/signals-core';
import { atom, type Atom } from 'jotai';
import type {
  BOARD_VIEWS,
  LiveEntities,
  SCREEN_VIEWS,
  WORKSPACE_VIEWS,
} from '../../client/entity-streams.ts';
import { client } from './client.ts';

const atoms = new WeakMap<ReadonlySignal, Atom<unknown>>();

export function atomOf<Value>(source: ReadonlySignal<Value>): Atom<Value> {
  if (!atoms.has(source)) atoms.set(source, bind(source));
  return atoms.get(source) as Atom<Value>;
}

function bind<Value>(source: ReadonlySignal<Value>): Atom<Value> {
  const changesAtom = atom(0);
  changesAtom.onMount = (setChanges) => {
    const count = (): void => setChanges((changes) => changes + 1);
    const unsubscribe = source.subscribe(count);
    return () => {
      unsubscribe();
      // So that whoever mounts it next does not start from this value.
      count();
    };
  };
  return atom((get) => (get(changesAtom), source.peek()));
}

export const workspaceStreamAtom = (id: string): Atom<LiveEntities<typeof WORKSPACE_VIEWS>> =>
  atomOf(client.workspace(id));
export const boardStreamAtom = (id: string): Atom<LiveEntities<typeof BOARD_VIEWS>> =>
  atomOf(client.board(id));
export const screenStreamAtom = (id: string): Atom<LiveEntities<typeof SCREEN_VIEWS>> =>
  atomOf(client.screen(id));

export const calendarAtom = atomOf(client.calendar);
export const connectionAtom = atomOf(client.connection);
export const waitingEditsAtom = atomOf(client.waitingEdits);
export const hasStuckEditAtom = atomOf(client.hasStuckEdit);
