import type { SupabaseClient } from '@supabase/supabase-js';
import { messageOf } from '../../../src/server/errors.ts';
import {
  type Maintained,
  type MaintenanceReport,
  maintainUntilDone,
} from '../../../src/server/maintenance.ts';

/** Ends well before the next minute's run begins. */
const WORK_FOR_MS = 40_000;

/** One round of maintenance, which pg_cron cannot do alone, with the rights of `supabase`. */
export async function cleanUp(supabase: SupabaseClient): Promise<Response> {
  let failedStatus = 503;
  const backend: Maintained = {
    async step() {
      const { data, error, status } = await supabase.rpc('maintain');
      if (!error) return data as MaintenanceReport;
      failedStatus = status || failedStatus;
      throw new Error(error.message);
    },
    async removeFiles(bucket, names) {
      const { data, error } = await supabase.storage.from(bucket).remove(names);
      if (error) throw error;
      return data.length;
    },
  };
  try {
    const outcome = await maintainUntilDone(backend, Date.now() + WORK_FOR_MS);
    return Response.json(outcome, { status: outcome.failures.length > 0 ? 500 : 200 });
  } catch (error) {
    return Response.json({ message: messageOf(error) }, { status: failedStatus });
  }
}
