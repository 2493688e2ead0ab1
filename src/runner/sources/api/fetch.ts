import { setTimeout as sleep } from 'node:timers/promises';
import { formatCount } from '../../../model/format.ts';
import type { Paging } from '../../../model/source.ts';
import { OutsideFailure } from '../../outbound/failure.ts';
import { parseAddress, tooMuchFrom, type OutboundAnswer } from '../../outbound/guard.ts';
import { PULL_LIMITS, type Fetcher, type Fetching } from '../contract.ts';
import { dataIn, fileNameOf, get } from '../get.ts';
import { Page } from './page.ts';

const RATE_LIMIT = { tries: 3, longestWaitSeconds: 30 };

export const fetchApi: Fetcher = async (
  { url, headers, list, paging = { by: 'link' } },
  fetching,
) => {
  const first = parseAddress(url);
  const pages: string[] = [];
  let [bytes, name] = [0, ''];

  for (let address: URL | undefined = first; address;) {
    if (pages.length === PULL_LIMITS.pages)
      throw new OutsideFailure(
        `There are more than ${formatCount(PULL_LIMITS.pages, 'page')}. Ask for larger ones.`,
      );
    const isOwn = address.origin === first.origin;
    if (isOwn) Object.assign(address, { username: first.username, password: first.password });
    const answer = await patiently(address, isOwn ? headers : undefined, fetching);
    bytes += answer.body.length;
    if (bytes > PULL_LIMITS.bytes) throw tooMuchFrom(first.host, PULL_LIMITS.bytes);
    name ||= fileNameOf(answer).replace(/(\.json)?$/, '.json');
    if (answer.status === 204) break;

    const page = new Page(new TextDecoder().decode(answer.body), pages.length + 1);
    const rows = page.rows((list ??= page.findList()));
    const text = rows.join(',\n');
    if (text && pages.includes(text))
      throw new OutsideFailure(
        'Two pages were the same, so the API is not paged that way. Check the parameter.',
      );
    pages.push(text);
    address = nextAddress(paging, address, answer, page, rows.length);
  }
  return { name, bytes: Buffer.from(`[\n${pages.filter(Boolean).join(',\n')}\n]`) };
};

/** Many pages in a row are what a rate limit is made to slow down. */
async function patiently(
  url: URL,
  headers: Record<string, string> | undefined,
  fetching: Fetching,
): Promise<OutboundAnswer> {
  for (let tries = 1; ; tries++) {
    const answer = await get(url.href, { accept: 'application/json', ...headers }, fetching);
    const seconds = Number(answer.headers.get('retry-after') ?? 1);
    const mayPass = answer.status === 429 && seconds <= RATE_LIMIT.longestWaitSeconds;
    if (!mayPass || tries === RATE_LIMIT.tries) return dataIn(answer);
    await sleep(seconds * 1000);
  }
}

/** Numbered pages end with an empty one, and the others where no next is named. */
function nextAddress(
  { by, parameter = by, cursor = '' }: Paging,
  present: URL,
  answer: OutboundAnswer,
  page: Page,
  rowCount: number,
): URL | undefined {
  const withParameter = (value: string | number): URL => {
    const next = new URL(present);
    next.searchParams.set(parameter, String(value));
    return next;
  };
  const given = present.searchParams.get(parameter);
  if (by === 'page') return rowCount > 0 ? withParameter(Number(given ?? 1) + 1) : undefined;
  if (by === 'offset')
    return rowCount > 0 ? withParameter(Number(given ?? 0) + rowCount) : undefined;
  if (by === 'link') {
    const next = /<([^>]*)>[^<]*?rel="?(?:[\w ]* )?next\b/i.exec(
      answer.headers.get('link') ?? '',
    )?.[1];
    return next === undefined ? undefined : parseAddress(next, answer.url);
  }
  const next = page.valueAt(cursor);
  if (next === undefined || (rowCount === 0 && next === given)) return undefined;
  return /^(https?:\/\/|\/.*\?)/.test(next) ? parseAddress(next, answer.url) : withParameter(next);
}
