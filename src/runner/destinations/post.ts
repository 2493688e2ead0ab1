import { describeStatus, type Guard, type OutboundAnswer } from '../outbound/guard.ts';
import type { Undelivered } from './contract.ts';

export const SEND_TIMEOUT_MS = 10_000;
const MAX_ANSWER_BYTES = 1024 * 1024;

export function postJson(
  guard: Guard,
  url: string,
  body: string,
  headers: Record<string, string> = {},
): Promise<OutboundAnswer> {
  return guard.request({
    url,
    body,
    headers: { 'content-type': 'application/json', ...headers },
    maxBytes: MAX_ANSWER_BYTES,
    signal: AbortSignal.timeout(SEND_TIMEOUT_MS),
  });
}

/** Nothing for a success. `finalStatuses` are those after which the service says not to try again. */
export function outcomeOf(
  answer: OutboundAnswer,
  finalStatuses: number[],
): Undelivered | undefined {
  const { status, headers, body } = answer;
  if (status >= 200 && status < 300) return undefined;
  // Slack's reasons are single words. Anything longer might repeat what it was sent.
  const reason = /^[a-z]+(_[a-z]+){1,5}$/.exec(String(body))?.[0];
  const after = headers.get('retry-after') ?? '';
  return {
    problem: describeStatus(answer) + (reason ? ` Its reason is “${reason}”.` : ''),
    isFinal: status === 410 || finalStatuses.includes(status),
    isGone: status === 410,
    retryMs: Number(after) * 1000 || Date.parse(after) - Date.now() || undefined,
  };
}
