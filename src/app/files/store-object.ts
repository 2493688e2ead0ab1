import { isAuthRetryableFetchError } from '@supabase/supabase-js';
import type { DetailedError } from 'tus-js-client';
import { FILES_BUCKET, storedType } from '../../model/file.ts';
import { config } from '../backend/config.ts';
import { supabase } from '../backend/supabase.ts';

/** Hosted Storage takes no other size. */
const CHUNK_BYTES = 6 * 1024 * 1024;
/** About an hour without getting a byte further. */
const RETRY_DELAYS_MS = [0, 500, 1000, 2000, ...Array<number>(1200).fill(3000)];
/** Storage's answer to an expired token, though it may also mean a bad request. */
const BAD_TOKEN = 400;
const MOST_RENEWALS = 3;

interface Sending {
  signal: AbortSignal;
  onProgress: (bytes: number) => void;
  onInterrupted: () => void;
}

function statusOf(error: Error | DetailedError): number {
  return 'originalResponse' in error ? (error.originalResponse?.getStatus() ?? 0) : 0;
}

/** The answer to the last chunk was lost, and starting again found the object in place. */
function isAlreadyStored(error: Error | DetailedError): boolean {
  const method = 'originalRequest' in error && error.originalRequest?.getMethod();
  return method === 'POST' && statusOf(error) === 409;
}

function isPassing(status: number): boolean {
  return status >= 500 || [0, BAD_TOKEN, 401, 409, 423, 429].includes(status);
}

function explain(error: Error | DetailedError): Error {
  const status = statusOf(error);
  if (status === 413) return new Error('It is larger than this server stores.');
  if (status === 403) return new Error('You may no longer add files to this workspace.');
  return new Error(status ? `Storage refused it (${status}).` : 'The server cannot be reached.');
}

/** Sends a file to Storage, carrying on from where it was whenever the network comes back. */
export async function storeObject(file: File, key: string, sending: Sending): Promise<void> {
  const { Upload } = await import('tus-js-client');
  sending.signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    let renewals = 0;
    const upload = new Upload(file, {
      endpoint: `${config.supabaseUrl}/storage/v1/upload/resumable`,
      chunkSize: CHUNK_BYTES,
      retryDelays: RETRY_DELAYS_MS,
      storeFingerprintForResuming: false,
      headers: { apikey: config.supabaseKey },
      metadata: { bucketName: FILES_BUCKET, objectName: key, contentType: storedType(file) },
      // A long upload outlives its first token.
      async onBeforeRequest(request) {
        const { data } = await supabase.auth.getSession();
        request.setHeader('authorization', `Bearer ${data.session?.access_token}`);
      },
      async onAfterResponse(request, response) {
        const status = response.getStatus();
        if (status === BAD_TOKEN) {
          const { error } = await supabase.auth.refreshSession();
          if (!isAuthRetryableFetchError(error)) renewals++;
        }
        // The library would take any refusal to say how far it got as a reason to start over.
        if (request.getMethod() === 'HEAD' && isPassing(status) && renewals <= MOST_RENEWALS) {
          throw new Error(`Storage answered ${status}.`);
        }
      },
      onShouldRetry(error) {
        const mayPass = isPassing(statusOf(error)) && renewals <= MOST_RENEWALS;
        if (!mayPass || isAlreadyStored(error)) return false;
        sending.onInterrupted();
        return true;
      },
      onChunkComplete: () => (renewals = 0),
      onProgress: sending.onProgress,
      onSuccess: () => resolve(),
      onError: (error) => (isAlreadyStored(error) ? resolve() : reject(explain(error))),
    });
    sending.signal.addEventListener('abort', () => {
      void upload.abort();
      reject(sending.signal.reason as Error);
    });
    upload.start();
  });
}
