import { setImmediate as yieldToRequests } from 'node:timers/promises';
import { z } from 'zod';
import { hasFunction, queryValue } from '../database/database.ts';
import type { Fetch } from '../lite/app.ts';
import { log } from '../log.ts';
import type { Context } from './context.ts';

const reportSchema = z.object({
  more: z.boolean().nullish(),
  files: z.array(z.object({ bucket: z.string(), name: z.string() })).nullish(),
  failures: z.array(z.string()).nullish(),
});

async function removeFile(
  { secrets }: Context,
  storage: Fetch,
  { bucket, name }: { bucket: string; name: string },
): Promise<boolean> {
  const response = await storage(
    new Request(`http://backend/storage/v1/object/${encodeURIComponent(bucket)}`, {
      method: 'DELETE',
      headers: { apikey: secrets.secretKey, 'content-type': 'application/json' },
      body: JSON.stringify({ prefixes: [name] }),
    }),
  );
  if (!response.ok) log.warn({ bucket, status: response.status }, 'Could not remove a file');
  return response.ok;
}

/** Does what pg_cron does on a hosted project, and removes the files that `maintain()` names. */
export async function maintain(context: Context, storage: Fetch): Promise<void> {
  const { database } = context;
  if (!(await hasFunction(database, 'public.maintain()'))) return;
  for (let more = true; more; await yieldToRequests()) {
    const report = reportSchema.parse(
      (await queryValue(database, 'select public.maintain()')) ?? {},
    );
    more = report.more === true;
    for (const failure of report.failures ?? []) log.error({ failure }, 'A clean-up chore failed');
    for (const file of report.files ?? []) {
      // A file that will not go would be named again at once, for ever.
      if (!(await removeFile(context, storage, file))) more = false;
    }
  }
}
