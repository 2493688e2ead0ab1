import { expect, test } from 'vitest';
import { readTable } from '../../src/formats/read.ts';
import { fetchLink } from '../../src/runner/sources/fetch-link.ts';
import { FETCHERS } from '../../src/runner/sources/list.ts';
import { startGoogle } from '../support/google.ts';
import { startSite } from '../support/web.ts';

/** The rows that a link gives, or else its problem. */
async function rowsAt(link: object, outside = {}) {
  const { bytes, problem } = await fetchLink(link, { allowed: ['127.0.0.1'], ...outside });
  return problem ?? (await readTable(bytes)).rows();
}

test.each(Object.keys(FETCHERS))('%s goes through the guard, and names no secret', async (kind) => {
  const site = await startSite(() => 'a\n1');
  const scheme = kind === 'postgres' ? 'postgres' : 'http';
  const url = `${site.url.replace('http://', `${scheme}://ada:S3CRET@`)}/spreadsheets/d/x?key=S3CRET`;
  const link = { kind, url, query: 'select 1', headers: { key: 'S3CRET' } };
  expect(await rowsAt(link, { allowed: [] })).toMatch(
    /^127.0.0.1 is on a private network.*OUTBOUND_ALLOW.$/,
  );
  expect(site.requests).toEqual([]);
  site.close();
  expect(await rowsAt(link)).toMatch(/^127.0.0.1:\d+ refused the connection.$/);
});

test('a sheet is read by its ordinary link, and one that is not shared says what to do', async () => {
  const google = await startGoogle({
    0: [['Note'], ['x']],
    7: [
      ['Rep', 'Sum'],
      ['Ana', 1.5],
    ],
  });
  const link = { kind: 'sheet', url: google.link(7) };
  expect(await rowsAt(link)).toEqual([['Ana', 1.5]]);
  expect((await fetchLink(link, { allowed: ['127.0.0.1'] })).name).toBe('Q1 - Sales.csv');
  google.isPublic = false;
  expect(await rowsAt(link)).toMatch(
    /a web page, not with data. Share the sheet with “Anyone with the link”/,
  );
});

test('a private sheet is read unrounded through a service account', async () => {
  const google = await startGoogle({
    7: [
      ['Rep', 'Sum', 'Note'],
      ['Ana', 1.23456, ''],
      ['Bo', 2, 'a, "b"'],
    ],
  });
  google.isPublic = false;
  const read = (account = {}, gid = 7) =>
    rowsAt(
      { kind: 'sheet', url: google.link(gid), service_account: { ...google.account, ...account } },
      { sheetsApiUrl: google.url },
    );
  expect(await read()).toEqual([
    ['Ana', 1.23456, null],
    ['Bo', 2, 'a, "b"'],
  ]);
  expect(await read({}, 8)).toBe('The tab in the link has been deleted.');
  expect(await read({ private_key: 'S3CRET' })).toMatch(
    /^The service account’s key cannot be read/,
  );
  expect(await read({ client_email: 'other@project.example' })).toMatch(
    /does not take the service account’s key/,
  );
  google.isSharedWithAccount = false;
  expect(await read()).toContain('Share the sheet with reader@project.example');
});

const IDS = [
  '9007199254740993',
  '9007199254740995',
  '9007199254740997',
  '9007199254740999',
  '9007199254741001',
];
const ROWS = IDS.map((id) => [id]);
const listFrom = (start: number) =>
  `[${IDS.slice(start, start + 2)
    .map((id) => `{"id": ${id}}`)
    .join()}]`;

test.each([
  [{ by: 'page' }, (query) => listFrom(2 * (Number(query.get('page') ?? 1) - 1))],
  [
    { by: 'offset', parameter: 'skip' },
    (query) => `{"errors": [], "data": ${listFrom(Number(query.get('skip')))}}`,
  ],
  [
    { by: 'cursor', parameter: 'after', cursor: 'meta.next' },
    (query, start = Number(query.get('after'))) =>
      `{"found": {"orders": ${listFrom(start)}}, "meta": {"next": ${start < 4 ? `"${start + 2}"` : null}}}`,
  ],
  [
    { by: 'link' },
    (query, start = Number(query.get('from'))) => ({
      headers: {
        link: `</?size=2>; rel="first"${start < 4 ? `, </?size=2&from=${start + 2}>; rel="next"` : ''}`,
      },
      body: listFrom(start),
    }),
  ],
])('an API paged by %j gives every row, with long ids intact', async (paging, answer) => {
  const site = await startSite(({ url, headers }) =>
    headers.key === 'k' && url.searchParams.has('size')
      ? answer(url.searchParams)
      : { status: 401 },
  );
  expect(
    await rowsAt({ kind: 'api', url: `${site.url}/?size=2`, headers: { key: 'k' }, paging }),
  ).toEqual(ROWS);
});

test('an API gives all its pages or none', async () => {
  const site = await startSite(() => listFrom(0));
  const link = { kind: 'api', url: site.url, paging: { by: 'page' } };
  const pageOf = ({ url }) => Number(url.searchParams.get('page') ?? 1);
  const atSecondPage = (trouble) => (request) =>
    (pageOf(request) === 2 && trouble()) || listFrom(2 * pageOf(request) - 2);

  expect(await rowsAt(link)).toMatch(/^Two pages were the same/);
  site.answer = atSecondPage(() => ({ status: 500 }));
  expect(await rowsAt(link)).toMatch(/answered 500/);
  site.answer = atSecondPage(() => '[{"id": 1}, {"i');
  expect(await rowsAt(link)).toBe('Page 2 is not JSON, or breaks off.');
  site.answer = atSecondPage(() => '{"error": "Quota exceeded"}');
  expect(await rowsAt(link)).toBe('An answer has no list.');
  site.answer = (request) => `[{"id": ${pageOf(request)}}]`;
  expect(await rowsAt(link)).toMatch(/^There are more than 1,000 pages/);

  let refusals = 2;
  site.answer = atSecondPage(
    () => refusals-- > 0 && { status: 429, headers: { 'retry-after': '0' } },
  );
  expect(await rowsAt(link)).toEqual(ROWS);
});

test('a next page on another origin gets no header', async () => {
  const other = await startSite(() => listFrom(2));
  const site = await startSite(() => ({
    headers: { link: `<${other.url}>; rel=next` },
    body: listFrom(0),
  }));
  expect(await rowsAt({ kind: 'api', url: site.url, headers: { key: 'k' } })).toHaveLength(4);
  expect(other.requests[0].headers.key).toBeUndefined();
});
