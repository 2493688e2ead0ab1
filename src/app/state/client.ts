import { Client } from '../../client/client.ts';
import { supabaseTransport } from '../../sync/supabase-transport.ts';
import { datasetCache } from '../backend/dataset-cache.ts';
import { outboxStorage } from '../backend/outbox-storage.ts';
import { startDatasetWorker } from '../backend/start-dataset-worker.ts';
import { supabase } from '../backend/supabase.ts';
import { onWakeUp } from '../backend/wake-ups.ts';
import { beforeLargeLoad } from './large-loads.ts';
import { clockSkewAtom, serverNow } from './server-clock.ts';
import { userIdAtom } from './session.ts';
import { store } from './store.ts';

/** This page's client. Features write and ask through it, and read it through atoms. */
export const client = new Client({
  transport: supabaseTransport(supabase),
  now: serverNow,
  hasNetwork: () => navigator.onLine,
  startWorker: startDatasetWorker,
  outboxStorage,
  datasetCache,
  beforeLargeLoad,
});

const resume = (): void => client.events.emit('resume');
onWakeUp(resume);
store.sub(clockSkewAtom, resume);

const adoptUser = (): void => client.setUser(store.get(userIdAtom));
store.sub(userIdAtom, adoptUser);
adoptUser();
