import { atom, type Atom } from 'jotai';
import { atomFamily } from 'jotai-family';
import { boardResults } from '../../client/publishing/board-results.ts';
import { followResults, type LiveResults } from '../../client/publishing/follow-results.ts';
import type { PublishedBoard } from '../../model/publication.ts';
import { atomOf } from '../state/atoms.ts';
import { client } from '../state/client.ts';
import { settingAtom } from './screen-atoms.ts';

type Results = Pick<LiveResults, 'boards' | 'stale'>;

const sourceAtom = settingAtom(
  (screen) => screen && { id: screen.id, isSent: screen.is_sent_results },
);
const viewAtom = settingAtom((screen) => screen?.view);
const boardIdsAtom = settingAtom((screen) =>
  [screen?.featured_board_id, ...(screen?.playlist ?? []).map(({ board }) => board)].filter(
    (id) => typeof id === 'string',
  ),
);

/** Anew for each screen that this browser becomes, so that none starts with another's results. */
const sentSignalAtom = atom((get) => {
  get(sourceAtom);
  return followResults(client, (after) =>
    client.host.transport.call('read_screen_results', { after }),
  );
});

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

/** What this screen shows: sent by a runner or, where there is none, computed here. */
export const resultsAtom = atom((get): Results => {
  const source = get(sourceAtom);
  if (source?.isSent) return get(atomOf(get(sentSignalAtom)));
  const boards = get(boardIdsAtom).flatMap((id) => {
    const board = get(computedBoardAtom(id));
    return board ? [[id, board] as const] : [];
  });
  return { boards: Object.fromEntries(boards), stale: {} };
});
