import * as z from 'zod';
import { withRetries } from '../../sync/retry.ts';

const configSchema = z.object({
  supabaseUrl: z.string().transform((url) => new URL(url, location.origin).href.replace(/\/$/, '')),
  supabaseKey: z.string(),
  /** Changes when a new version of the app is served. */
  release: z.string().optional(),
  /** `console` when emailed links are only printed on the server. */
  mail: z.string().optional(),
});
export type Config = z.infer<typeof configSchema>;

export async function fetchConfig(): Promise<Config> {
  const response = await fetch('/config.json', {
    cache: 'no-store',
    signal: AbortSignal.timeout(10_000),
  });
  if (!response.ok) throw new Error(`/config.json answered ${response.status}.`);
  return configSchema.parse(await response.json());
}

/** Nothing works without it, so the app's modules wait here until the server answers. */
export const config = await withRetries(fetchConfig, { patienceMs: Infinity, mayPass: () => true });
