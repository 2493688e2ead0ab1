import type { SupabaseClient } from '@supabase/supabase-js';

/** Ends well before the next minute's run begins. */
const WORK_FOR_MS = 40_000;

interface Report {
  more: boolean;
  files: { bucket: string; name: string }[];
  failures: string[];
}

/**
 * What pg_cron cannot do alone: repeat `maintain()` until it is done, each time in a transaction of
 * its own, and remove from Storage the files that it names.
 */
export async function cleanUp(supabase: SupabaseClient): Promise<Response> {
  const deadline = Date.now() + WORK_FOR_MS;
  const failures = new Set<string>();
  let removed = 0;
  for (let more = true; more && Date.now() < deadline;) {
    const { data, error, status } = await supabase.rpc('maintain');
    if (error) return Response.json({ message: error.message }, { status: status || 503 });
    const report = data as Report;
    more = report.more;
    for (const failure of report.failures) failures.add(failure);

    for (const bucket of new Set(report.files.map((file) => file.bucket))) {
      const names = report.files.filter((file) => file.bucket === bucket).map(({ name }) => name);
      const outcome = await supabase.storage.from(bucket).remove(names);
      if (outcome.error) failures.add(`Storage: ${outcome.error.message}`);
      else removed += outcome.data.length;
    }
  }
  const status = failures.size > 0 ? 500 : 200;
  return Response.json({ removed, failures: [...failures] }, { status });
}
