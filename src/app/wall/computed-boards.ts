// Only a screen with no runner loads this, and with it all that reads rows.
import { atom, type Atom } from 'jotai';
import { atomFamily } from 'jotai-family';
import { boardResults } from '../../client/publishing/board-results.ts';
import type { PublishedBoard } from '../../model/publication.ts';
import { atomOf } from '../state/atoms.ts';
import { client } from '../state/client.ts';
import { settingAtom } from './screen-atoms.ts';

const viewAtom = settingAtom((screen) => screen?.view);
const boardIdsAtom = settingAtom((screen) =>
  [screen?.featured_board_id, ...(screen?.playlist ?? []).map(({ board }) => board)].filter(
    (id) => typeof id === 'string',
  ),
);

/** The same as a runner would send, from rows. The last results stay until the next are whole. */
const computedBoardAtom: (id: string) => Atom<PublishedBoard | undefined> = atomFamily(
  (id: string) => {
    const signalAtom = atom((get) =>
      boardResults(client, id, { kind: 'screen', view: get(viewAtom) }),
    );
    let last: PublishedBoard | undefined;
    return atom((get) => (last = get(atomOf(get(signalAtom))) ?? last));
  },
);

export const computedBoardsAtom = atom((get): Record<string, PublishedBoard> => {
  const boards = get(boardIdsAtom).flatMap((id) => {
    const board = get(computedBoardAtom(id));
    return board ? [[id, board] as const] : [];
  });
  return Object.fromEntries(boards);
});
