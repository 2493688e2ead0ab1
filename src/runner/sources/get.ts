import { unescape } from 'node:querystring';
import { OutsideFailure } from '../outbound/failure.ts';
import { describeStatus, type OutboundAnswer } from '../outbound/guard.ts';
import { PULL_LIMITS, type Fetching } from './contract.ts';

const ADVICE: Record<number, string> = {
  401: 'It wants a login, or no longer takes the one that it was given.',
  403: 'It does not allow this, or no longer takes the login that it was given.',
  404: 'Check the address.',
  429: 'It is being asked too often.',
};

/** A sign-in page, or a page about the data. Some servers call everything HTML, so the content decides. */
function isWebPage({ body }: OutboundAnswer): boolean {
  return /^\s*<(!doctype html|html|head|body|meta|script|!--)/i.test(
    String(body.subarray(0, 1000)).replace('\ufeff', ''),
  );
}

/** Refuses anything but a whole answer that may be data. `advice` replaces the usual for a status. */
export function dataIn(answer: OutboundAnswer, advice: typeof ADVICE = {}): OutboundAnswer {
  const { status, url } = answer;
  if (status !== 200 && status !== 204) {
    throw new OutsideFailure(
      `${describeStatus(answer)} ${advice[status] ?? ADVICE[status] ?? ''}`.trim(),
    );
  }
  if (!isWebPage(answer)) return answer;
  const likely = advice[401] ?? 'It may be a sign-in page, or a page that links to the file.';
  throw new OutsideFailure(`${url.host} answered with a web page, not with data. ${likely}`);
}

export function get(
  url: string,
  headers: Record<string, string> | undefined,
  { guard, signal }: Fetching,
): Promise<OutboundAnswer> {
  return guard.request({ url, headers, signal, maxBytes: PULL_LIMITS.bytes });
}

/** As a server names its file, or else as the last part of its path. */
export function fileNameOf({ headers, url }: OutboundAnswer): string {
  const disposition = headers.get('content-disposition') ?? '';
  const given =
    /filename\*=UTF-8''([^;]+)/i.exec(disposition) ?? /filename="?([^";]+)/i.exec(disposition);
  return unescape(given?.[1] ?? url.pathname.split('/').findLast(Boolean) ?? url.hostname).slice(
    0,
    200,
  );
}
