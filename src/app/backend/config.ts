import * as z from 'zod/mini';
import { withRetries } from '../../sync/retry.ts';

const configSchema = z.object({
  supabaseUrl: z.pipe(
    z.string(),
    z.transform((url) => new URL(url, location.origin).href.replace(/\/$/, '')),
  ),
  supabaseKey: z.string(),
  /** Changes when a new version of the app is served. */
  release: z.optional(z.string()),
  /** `console` when emailed links are only printed on the server. */
  mail: z.optional(z.string()),
});
const releaseSchema = z.object({ release: z.string() });
export type Config = z.infer<typeof configSchema>;

async function fetchJson(path: string): Promise<unknown> {
  const response = await fetch(path, { cache: 'no-store', signal: AbortSignal.timeout(10_000) });
  if (!response.ok) throw new Error(`${path} answered ${response.status}.`);
  return response.json();
}

export async function fetchConfig(): Promise<Config> {
  const served = configSchema.parse(await fetchJson('/config.json'));
  // On a static host that file is written by hand, and the build names its release in another.
  const { release } = served.release
    ? served
    : releaseSchema.parse(await fetchJson('/release.json'));
  return { ...served, release };
}

/** There from the start for every module but the entry, which waits for `loadConfig`. */
export let config: Config;

export async function loadConfig(): Promise<void> {
  config = await withRetries(fetchConfig, { patienceMs: Infinity, mayPass: () => true });
}
