import { atom, type Atom } from 'jotai';
import { atomFamily } from 'jotai-family';
import * as z from 'zod/mini';
import { liveWorkspaceAtom } from '../accounts/workspace-atoms.ts';
import { peerSignal } from '../presence/peer-signal.ts';

const PAGE_NAMES = new Map([
  ['', 'Home'],
  ['files', 'Files'],
  ['screens', 'Screens'],
  ['settings', 'Settings'],
]);

/** The path that each tab in a workspace has open. */
export const places = peerSignal('place', z.string().check(z.regex(/^\/(\w[\w/-]{0,99})?$/)));

/** What is at a path in the open workspace, if anything is. */
export const placeNameAtom: (path: string) => Atom<string | undefined> = atomFamily(
  (path: string) =>
    atom((get) => {
      const [, section = '', id = ''] = path.split('/');
      const entities = get(liveWorkspaceAtom)?.entities;
      if (section === 'boards' || section === 'datasets') return entities?.[section].get(id)?.name;
      return PAGE_NAMES.get(section);
    }),
);
