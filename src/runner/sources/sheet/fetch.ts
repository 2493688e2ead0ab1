import { parseAddress } from '../../outbound/guard.ts';
import type { Fetcher } from '../contract.ts';
import { dataIn, fileNameOf, get } from '../get.ts';
import { fetchPrivateSheet } from './private.ts';

const NOT_SHARED = 'Share the sheet with “Anyone with the link”, or add a service account.';

export const fetchSheet: Fetcher = async ({ url, service_account: account }, fetching) => {
  const link = parseAddress(url);
  const [, published, id] = /\/d\/(e\/)?([\w-]+)/.exec(link.pathname) ?? [];
  const gid = /gid=(\d+)/.exec(link.hash)?.[1] ?? link.searchParams.get('gid') ?? undefined;
  if (account) return fetchPrivateSheet(id ?? '', gid, account, fetching);

  const path = published ? `e/${id}/pub?output=csv` : `${id}/export?format=csv`;
  const csv = `${link.origin}/spreadsheets/d/${path}${gid ? `&gid=${gid}` : ''}`;
  const answer = dataIn(await get(csv, undefined, fetching), {
    400: 'The tab in the link may have been deleted.',
    401: NOT_SHARED,
    403: NOT_SHARED,
  });
  const isNamed = answer.headers.has('content-disposition');
  return { name: isNamed ? fileNameOf(answer) : 'Google Sheet.csv', bytes: answer.body };
};
