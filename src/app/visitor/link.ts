import { atom } from 'jotai';
import { atomFamily } from 'jotai-family';
import { followResults } from '../../client/publishing/follow-results.ts';
import type { ResultsPage } from '../../model/publication.ts';
import { TURNED_OFF, type VisitedLink } from '../../model/share.ts';
import { Refusal, Unavailable } from '../../sync/errors.ts';
import { visit } from '../backend/surface.ts';
import { atomOf } from '../state/atoms.ts';
import { client } from '../state/client.ts';
import { setServerClock } from '../state/server-clock.ts';
import { store } from '../state/store.ts';

const { token = '', isEmbed = false } = visit ?? {};
/** Timers overflow beyond 24 days. */
const LONGEST_TIMER_MS = 60 * 60_000;
const RECHECK_TURNED_OFF_MS = 30_000;

export const linkAtom = atom<VisitedLink | undefined>(undefined);
/** Why the link shows nothing, for good or for now. */
export const obstacleAtom = atom<string | undefined>(undefined);

let expiry: ReturnType<typeof setTimeout> | undefined;

function close(why: string): never {
  store.set(obstacleAtom, why);
  store.set(linkAtom, undefined);
  throw new Refusal(404, why);
}

async function read(after?: number): Promise<ResultsPage> {
  const askedAt = Date.now();
  const page = await client.host.transport
    .call('read_share', { token, after })
    .catch((error: unknown) => {
      if (error instanceof Unavailable && error.status === 429)
        store.set(obstacleAtom, error.message);
      throw error;
    });
  if ('closed' in page) close(page.closed);
  if (isEmbed && !page.link.is_embed) close('This link was not made for embedding.');

  setServerClock(page.now, askedAt);
  store.set(linkAtom, page.link);
  store.set(obstacleAtom, undefined);
  clearTimeout(expiry);
  const lastsMs = Date.parse(page.link.expires_at ?? '') - page.now;
  if (lastsMs < LONGEST_TIMER_MS) expiry = setTimeout(() => client.events.emit('resume'), lastsMs);
  return page;
}

/** Nobody is there to reload an embedded page. A wrong link is left alone, as each try is a guess. */
function recheck(): void {
  if (store.get(obstacleAtom) === TURNED_OFF) client.events.emit('access');
}
setInterval(recheck, RECHECK_TURNED_OFF_MS);
client.events.on('resume', recheck);

export const resultsAtom = atomOf(followResults(client, read));

/** By widget and picture. One that could not be shared gets an address that shows as broken. */
export const pictureAtom = atomFamily((key: string) => {
  const urlAtom = atom<string | undefined>(undefined);
  urlAtom.onMount = (set) => {
    const [widget = '', picture] = key.split(' ');
    if (!picture) return;
    client.request('read_shared_picture', { token, widget }, { patienceMs: Infinity }).then(
      (url) => set(url ?? 'data:,'),
      () => set('data:,'),
    );
  };
  return urlAtom;
});
