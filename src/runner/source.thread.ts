// One pull or preview. Reading a large file must not hold up the workspace's other jobs.
import { workerData } from 'node:worker_threads';
import { supabaseTransport } from '../sync/supabase-transport.ts';
import { connect } from './backend.ts';
import type { SourceOrders } from './protocol.ts';
import { previewSource } from './sources/preview.ts';
import { pullSource } from './sources/pull.ts';

const { backend, outside, lease, task, id } = workerData as SourceOrders;
const work = task === 'pull' ? pullSource : previewSource;
await work(supabaseTransport(connect(backend)), outside, lease, id);
// Open connections would keep the thread for a while.
process.exit(0);
