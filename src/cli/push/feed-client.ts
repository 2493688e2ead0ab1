import { FEED_PATH, type FeedImportPlan, type FeedTarget } from '../../model/feed.ts';
import { newId } from '../../model/id.ts';
import type { ImportCounts } from '../../model/import.ts';
import { Refusal, Unavailable } from '../../sync/errors.ts';
import { withRetries } from '../../sync/retry.ts';
import type { ImportSteps } from '../../sync/run-import.ts';

const REQUEST_TIMEOUT_MS = 90_000;
/** Enough for a restart, and soon enough to report a wrong address. */
const FIRST_CONTACT_MS = 10_000;

/** The feed endpoint, as `push` calls it. */
export class FeedClient {
  readonly #endpoint: string;
  readonly #key: string;
  readonly #onRetry: (problem: string) => void;

  /** `url` is the server's address or the endpoint's. */
  constructor(url: URL, key: string, onRetry: (problem: string) => void) {
    const base = url.origin + url.pathname.replace(/\/$/, '');
    this.#endpoint = base.endsWith(FEED_PATH) ? base : base + FEED_PATH;
    this.#key = key;
    this.#onRetry = onRetry;
  }

  describe(): Promise<FeedTarget> {
    return this.#firstContact('describe');
  }

  sayAlive(part?: string): Promise<ImportCounts> {
    return this.#firstContact(part ? `alive?part=${encodeURIComponent(part)}` : 'alive');
  }

  importSteps(plan: FeedImportPlan): ImportSteps {
    const path = `imports/${newId()}`;
    return {
      begin: () => this.#post(`${path}/begin?mode=${plan.mode}`, JSON.stringify(plan)),
      writeBatch: (batch, rows) => this.#post(`${path}/batches/${batch}?mode=${plan.mode}`, rows),
      finish: (batches) => this.#post(`${path}/finish/${batches}?mode=${plan.mode}`),
      cancel: () => this.#post(`${path}/cancel`),
    };
  }

  #firstContact<Answer>(path: string): Promise<Answer> {
    return withRetries(() => this.#post<Answer>(path), { patienceMs: FIRST_CONTACT_MS });
  }

  async #post<Answer>(path: string, body?: string): Promise<Answer> {
    let response: Response;
    let text: string;
    try {
      response = await fetch(`${this.#endpoint}/${path}`, {
        method: 'POST',
        headers: { Authorization: `Bearer ${this.#key}`, 'Content-Type': 'application/json' },
        body,
        signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
      });
      text = await response.text();
    } catch (error) {
      throw this.#unavailable(`Cannot reach ${this.#endpoint}: ${causeOf(error)}.`);
    }

    const answer = parseAnswer(text);
    if (response.ok && answer) return answer as Answer;
    const { status } = response;
    const message =
      answer?.message ?? `${this.#endpoint} answered ${status}, and not as Tallywall does.`;
    throw status === 429 || status >= 500
      ? this.#unavailable(message)
      : new Refusal(status, message);
  }

  #unavailable(problem: string): Unavailable {
    this.#onRetry(problem);
    return new Unavailable(problem);
  }
}

function parseAnswer(text: string): { message?: string } | undefined {
  try {
    return JSON.parse(text) as { message?: string };
  } catch {
    return undefined;
  }
}

/** `fetch` says only "fetch failed", and keeps the reason in its cause. */
export function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error.cause) return causeOf(error.cause);
  return error.message || ('code' in error ? String(error.code) : error.name);
}
