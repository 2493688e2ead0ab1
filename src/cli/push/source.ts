import path from 'node:path';
import pRetry, { AbortError } from 'p-retry';
import { checkFileSize, FormatError } from '../../formats/index.ts';
import { OperatorError } from '../../server/errors.ts';
import { readInput } from '../reading.ts';
import { causeOf } from './feed-client.ts';

const DOWNLOAD_TIMEOUT_MS = 10 * 60_000;

export function isUrl(source: string): boolean {
  return /^https?:\/\//i.test(source);
}

/** For the dataset's history. A URL's path and query may be secret, so only its host is told. */
export function sourceName(source: string): string {
  if (source === '-') return 'Standard input';
  return isUrl(source) ? new URL(source).host : path.basename(source);
}

/** A file, `-` for standard input, or a URL. */
export async function readSource(source: string): Promise<Uint8Array> {
  try {
    if (!isUrl(source)) return await readInput(source);
    return await pRetry(() => download(source), {
      retries: 4,
      minTimeout: 500,
      shouldRetry: ({ error }) => !(error instanceof FormatError),
    });
  } catch (error) {
    if (error instanceof FormatError) throw error;
    throw new OperatorError(`Cannot read ${source}: ${causeOf(error)}`);
  }
}

async function download(url: string): Promise<Uint8Array> {
  const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) });
  if (!response.ok) {
    const problem = `it answered ${response.status} ${response.statusText}`;
    throw response.status >= 500 || response.status === 429
      ? new Error(problem)
      : new AbortError(problem);
  }
  if (response.headers.get('Content-Type')?.startsWith('text/html')) {
    throw new AbortError(
      'it is a web page, not data. Publish a Google Sheet as CSV, and use that link.',
    );
  }

  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    checkFileSize((size += chunk.length));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
