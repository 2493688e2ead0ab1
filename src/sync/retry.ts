import pRetry from 'p-retry';
import { Unavailable } from './errors.ts';

/** Rides out a short outage, for requests that are safe to repeat and that someone is waiting on. */
export function withRetries<Answer>(
  request: () => Promise<Answer>,
  signal?: AbortSignal,
): Promise<Answer> {
  return pRetry(request, {
    retries: Infinity,
    maxRetryTime: 120_000,
    minTimeout: 250,
    maxTimeout: 5000,
    randomize: true,
    shouldRetry: ({ error }) => error instanceof Unavailable,
    signal,
  });
}
