import { atom } from 'jotai';
import { unwrap } from 'jotai/utils';
import { followResults, type LiveResults } from '../../client/publishing/follow-results.ts';
import { reloadWhenServerAnswers } from '../shell/reload.ts';
import { atomOf } from '../state/atoms.ts';
import { client } from '../state/client.ts';
import { settingAtom } from './screen-atoms.ts';

type Results = Pick<LiveResults, 'boards' | 'stale'>;

const sourceAtom = settingAtom(
  (screen) => screen && { id: screen.id, isSent: screen.is_sent_results },
);

/** Anew for each screen that this browser becomes, so that none starts with another's results. */
const sentSignalAtom = atom((get) => {
  get(sourceAtom);
  return followResults(client, (after) =>
    client.host.transport.call('read_screen_results', { after }),
  );
});

const presentationIdAtom = settingAtom((screen) => screen?.presentation?.audience);
const presentedSignalAtom = atom(
  (get) =>
    get(presentationIdAtom) &&
    followResults(client, (after) =>
      client.host.transport.call('read_presented_results', { after }),
    ),
);

/** A presenter's board, under their view. */
export const presentedResultsAtom = atom((get): Results | undefined => {
  const signal = get(presentedSignalAtom);
  return signal ? get(atomOf(signal)) : undefined;
});

/** Absent while its code loads. */
const computingAtom = unwrap(
  atom(() => import('./computed-boards.ts').catch(() => void reloadWhenServerAnswers())),
);

/** What this screen shows: sent by a runner or, where there is none, computed here. */
export const resultsAtom = atom((get): Results => {
  const source = get(sourceAtom);
  if (source?.isSent) return get(atomOf(get(sentSignalAtom)));
  const computing = source && get(computingAtom);
  return { boards: computing ? get(computing.computedBoardsAtom) : {}, stale: {} };
});
