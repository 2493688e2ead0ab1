import { withRetries } from '../../sync/retry.ts';
import type { Transport } from '../../sync/transport.ts';
import type { Outside } from '../protocol.ts';
import { fetchLink } from './fetch-link.ts';

const CHUNK_BYTES = 3_000_000;

/** Fetches a link, and leaves the file in the database for the browser that asked. */
export async function previewSource(
  transport: Transport,
  outside: Outside,
  lease: string,
  preview: string,
): Promise<void> {
  const link = await withRetries(() => transport.call('begin_source_preview', { lease, preview }));
  if (!link) return;
  const write = (part: { chunk: number; base64: string } | { outcome: object }): Promise<void> =>
    withRetries(() => transport.call('write_source_preview', { lease, preview, ...part }));

  const fetched = await fetchLink(link, outside);
  if (fetched.problem !== undefined) return write({ outcome: fetched });
  const { name, bytes, fingerprint } = fetched;
  const chunks = Math.ceil(bytes.length / CHUNK_BYTES);
  for (let chunk = 0; chunk < chunks; chunk++) {
    const part = bytes.subarray(chunk * CHUNK_BYTES, (chunk + 1) * CHUNK_BYTES);
    await write({ chunk, base64: Buffer.from(part).toString('base64') });
  }
  await write({ outcome: { name, fingerprint, chunks } });
}
