import { createReadStream } from 'node:fs';
import path from 'node:path';
import { checkFileSize, FormatError, type NamedFile } from '../formats/index.ts';
import { OperatorError } from '../server/errors.ts';
import { Refusal } from '../sync/errors.ts';
import { withRetries } from '../sync/retry.ts';
import { causeOf } from './push/feed-client.ts';

const DOWNLOAD_TIMEOUT_MS = 10 * 60_000;
const PATIENCE_MS = 8000;

export function isUrl(input: string): boolean {
  return /^https?:\/\//i.test(input);
}

/** For the dataset's history. A URL's path and query may be secret, so only its host is told. */
export function inputName(input: string): string {
  if (input === '-') return 'Standard input';
  return isUrl(input) ? new URL(input).host : path.basename(input);
}

/** A file, `-` for standard input, or a URL. */
export async function loadInput(input: string): Promise<Uint8Array> {
  try {
    if (!isUrl(input)) return await readLocalInput(input);
    return await withRetries(() => download(input), {
      patienceMs: PATIENCE_MS,
      mayPass: (error) => !(error instanceof FormatError || error instanceof Refusal),
    });
  } catch (error) {
    if (error instanceof FormatError) throw error;
    throw new OperatorError(`Cannot read ${input}: ${causeOf(error)}`);
  }
}

export async function loadFiles(inputs: string[], load = loadInput): Promise<NamedFile[]> {
  const files: NamedFile[] = [];
  for (const input of inputs) files.push({ name: inputName(input), bytes: await load(input) });
  return files;
}

async function download(url: string): Promise<Uint8Array> {
  const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) });
  if (!response.ok) {
    const problem = `it answered ${response.status} ${response.statusText}`;
    throw response.status >= 500 || response.status === 429
      ? new Error(problem)
      : new Refusal(response.status, problem);
  }
  if (response.headers.get('Content-Type')?.startsWith('text/html')) {
    throw new Refusal(
      415,
      'it is a web page, not data. Publish a Google Sheet as CSV, and use that link.',
    );
  }
  return readWithinLimit(response.body ?? []);
}

/** `-` is standard input. */
export function readLocalInput(file: string): Promise<Uint8Array> {
  return readWithinLimit(
    file === '-' ? process.stdin : createReadStream(file, { highWaterMark: 1 << 22 }),
  );
}

/** Stops as soon as the input is past the size limit. */
async function readWithinLimit(
  stream: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    checkFileSize((size += chunk.length));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
