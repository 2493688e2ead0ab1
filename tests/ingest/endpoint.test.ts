import fs from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { SNIPPETS } from '../../src/app/feeds/snippets.ts';
import { supabaseTransport } from '../../src/sync/supabase-transport.ts';
import { feedFor, runSnippet } from '../support/feed.ts';
import { seededRandom } from '../support/random.ts';
import { startServer, type TestServer } from '../support/server.ts';
import { openTab } from '../support/tabs.ts';
import { call, foundTeam, maintain, storedRows, type Team } from '../support/team.ts';

let server: TestServer;
let team: Team;

beforeAll(async () => {
  server = await startServer();
  team = await foundTeam(server);
});
afterAll(() => server.stop());

const STOCK = [
  ['007', 1, 'blue'],
  ['ink', 2],
];
const feedOn = async (columns: Record<string, string>, options = {}) =>
  feedFor(server, team, await team.createDataset('Stock', columns, options));
const stock = () =>
  feedOn({ Item: 'text', Count: 'number', Note: 'text' }, { key: ['Item'], rows: STOCK });
const counts = (added: number, changed: number, removed: number, rows: number) => ({
  added,
  changed,
  removed,
  rows,
});

describe('rows', () => {
  test('a first time at midnight leaves room for the next hour', async () => {
    const feed = await feedOn({});
    await feed.post('{"at": "2026-03-01 00:00:00"}');
    expect((await feed.post('{"at": "2026-03-01 01:00:00"}')).body).toEqual(counts(1, 0, 0, 2));
  });

  test('a sheet is reshaped as the parameters say', async () => {
    const feed = await feedOn({});
    const sheet = 'Team,Item,Jan,Feb\nOps,Rent,5,\n,Fuel,x,7\n,Tea,1,1\n';
    expect((await feed.post(sheet, 'unpivot=true')).body.message).toMatch(/\(\?year\)$/);
    await feed.post(sheet, 'unpivot=true&year=2026&fill_down=Team&correct=C3=6&leave_out=Tea');
    expect(await feed.rows()).toEqual([
      ['Ops', 'Rent', '2026-01-01', 5],
      ['Ops', 'Fuel', '2026-01-01', 6],
      ['Ops', 'Fuel', '2026-02-01', 7],
    ]);
  });

  test.each([
    ['an object', '{"Item": "007", "Count": 21.125}'],
    ['an array', '[{"count": "21.125", "item": "007"}]'],
    ['NDJSON', '{"Item": "007", "Count": 21.125}\n\n{"Item": "ink"}\n'],
    ['CSV', 'Count,Item\r\n21.125,007\r\n'],
    ['a form', 'Item=007&Count=21%2E125'],
    ['a form around JSON', `payload=${encodeURIComponent('{"Item":"007","Count":21.125}')}`],
  ])('%s is read by the columns’ types, and merges only the columns it names', async (_, body) => {
    const feed = await stock();
    expect((await feed.post(body, 'mode=merge')).body).toEqual(counts(0, 1, 0, 2));
    expect(await feed.rows()).toEqual([
      ['007', 21.125, 'blue'],
      ['ink', 2],
    ]);
  });

  test.each([
    [
      'merge',
      counts(1, 1, 0, 3),
      [
        ['007', 5, 'blue'],
        ['ink', 2],
        ['tape', 6],
      ],
    ],
    [
      'mirror',
      counts(1, 1, 1, 2),
      [
        ['007', 5, 'blue'],
        ['tape', 6],
      ],
    ],
    [
      'replace',
      counts(1, 1, 1, 2),
      [
        ['007', 5],
        ['tape', 6],
      ],
    ],
    ['delete', counts(0, 0, 1, 1), [['ink', 2]]],
  ])('%s, and its repeat under one Idempotency-Key', async (mode, answer, rows) => {
    const feed = await stock();
    const send = (body: string) => feed.post(body, `mode=${mode}`, { 'Idempotency-Key': 'once' });
    const answers = await Promise.all([1, 2].map(() => send('Item,Count\n007,5\ntape,6')));
    answers.push(await send('Item,Count\nink,9'));
    expect(answers.map(({ body }) => body)).toEqual([answer, answer, answer]);
    expect(await feed.rows()).toEqual(rows);
  });

  test('null clears a cell', async () => {
    const feed = await stock();
    await feed.post({ Item: '007', Note: null });
    expect((await feed.rows())[0]).toEqual(['007', 1]);
  });

  test.each(['append', 'replace'])(
    'an empty dataset takes its columns from a first %s; later ones must be allowed',
    async (mode) => {
      const feed = await feedOn({});
      await feed.post({ at: '2026-01-01T10:00:00Z', ms: 12 }, `mode=${mode}`);
      const refused = await feed.post({ ms: 3, host: 'a' }, `mode=${mode}`);
      expect(refused).toMatchObject({
        status: 422,
        body: { column: 'host', message: expect.stringContaining('new_columns=true') },
      });

      await feed.post({ ms: 3, host: 'a' }, `mode=${mode}&new_columns=true`);
      expect((await feed.described()).columns.map(({ name, type }) => [name, type])).toEqual([
        ['at', 'datetime'],
        ['ms', 'number'],
        ['host', 'text'],
      ]);
      expect((await feed.rows()).at(-1)).toEqual([3, 'a']);
    },
  );

  test.each(['merge', 'mirror'])(
    'a %s follows a renamed column, and does not bring back a deleted one',
    async (mode) => {
      const feed = await stock();
      const changes = [
        { id: 'c1', name: 'Article' },
        { id: 'c2', name: 'Left' },
        { id: 'c3', removed: true },
      ];
      await call(team.owner, 'change_columns', { dataset: feed.dataset, changes });
      const row = { Item: 'ink', Count: 9, Note: 'red' };
      expect((await feed.post(row, `mode=${mode}&match=Item&new_columns=true`)).body).toMatchObject(
        {
          changed: 1,
          notices: [expect.stringContaining('"Note" was deleted from the dataset')],
        },
      );
      expect((await feed.described()).columns.map(({ name }) => name)).toEqual(['Article', 'Left']);
      expect((await feed.rows()).at(-1)).toEqual(['ink', 9]);
    },
  );

  test.each(['merge', 'mirror'])('a %s leaves out the formula of an export', async (mode) => {
    const feed = await stock();
    const changes = [{ name: 'Twice', type: 'number', formula: '[c2] * 2' }];
    await call(team.owner, 'change_columns', { dataset: feed.dataset, changes });
    const { body } = await feed.post({ Item: 'ink', Count: 9, Twice: 4 }, `mode=${mode}`);
    expect(body).toMatchObject({
      changed: 1,
      notices: ['"Twice" is worked out by the dataset, so it is left out.'],
    });
    expect((await feed.rows()).at(-1).slice(0, 2)).toEqual(['ink', 9]);
  });

  test('a misfit among rows that share a line is placed by its row', async () => {
    const feed = await stock();
    const rows = [1, 2, 'bad'].map((Count, index) => ({ Item: `item ${index}`, Count }));
    expect((await feed.post(rows)).body.message).toContain('is not a number. It is in row 3.');
  });

  test('no rows says that the feed is alive, and empties a dataset only when that is meant', async () => {
    const feed = await stock();
    const before = (await feed.described()).updated_at;
    expect((await feed.post([])).body).toEqual(counts(0, 0, 0, 2));
    expect((await feed.described()).updated_at).not.toBe(before);
    expect((await feed.post('', 'mode=replace&allow_empty=true')).body).toEqual(counts(0, 0, 2, 0));
  });

  test('eight writers merging overlapping keys leave the database and a watching client equal', async () => {
    const feed = await stock();
    const tab = openTab(supabaseTransport(team.owner));
    const grid = tab.watchDataset(feed.dataset);
    const writers = Array.from({ length: 8 }, async (_, writer) => {
      const random = seededRandom(writer);
      for (let request = 0; request < 15; request++) {
        const keys = new Set(Array.from({ length: 10 }, () => `item ${random.below(40)}`));
        const rows = [...keys].map((Item) => ({ Item, Count: random.below(1000) }));
        expect((await feed.post(rows, 'mode=merge')).status).toBe(200);
      }
    });
    await Promise.all(writers);

    const stored = await storedRows(server, feed.dataset);
    expect(stored).toHaveLength(42);
    await expect.poll(grid.rows, { timeout: 20_000 }).toEqual(stored);
    tab.close();
  });
});

describe('refusals store nothing', () => {
  const JSON_TYPE = { 'Content-Type': 'application/json' };
  const manyRows = `Item\n${Array.from({ length: 50_001 }, (_, index) => `k${index}`).join('\n')}`;

  test.each([
    ['broken JSON', '[{"Item": "a"},', '', {}, 400, {}],
    ['words sent as JSON', 'Item', '', JSON_TYPE, 400, {}],
    ['an unclosed quote', 'Item,Note\na,"oops\nb,c', '', {}, 400, { line: 2 }],
    ['an empty body', '', 'mode=append', {}, 400, {}],
    ['an empty replace', '', 'mode=replace', {}, 400, {}],
    ['an empty mirror', '[]', 'mode=mirror', {}, 400, {}],
    ['a header alone', 'Item,Count\n', 'mode=replace', {}, 400, {}],
    [
      'an unknown mode',
      { Item: 'a' },
      'mode=upsert',
      {},
      400,
      { message: expect.stringContaining('merge') },
    ],
    ['a mistyped parameter', { Item: 'a' }, 'mod=replace', {}, 400, {}],
    ['a wrong key', { Item: 'a' }, '', { Authorization: 'Bearer twk_wrong' }, 401, {}],
    ['no key', { Item: 'a' }, '', { Authorization: '' }, 401, {}],
    ['another key column', { Item: 'a', Count: 1 }, 'match=Count', {}, 409, {}],
    [
      'too many rows',
      manyRows,
      '',
      {},
      413,
      { message: expect.stringContaining('tallywall push') },
    ],
    [
      'too many bytes',
      'x'.repeat(11 << 20),
      '',
      {},
      413,
      { message: expect.stringContaining('tallywall push') },
    ],
    [
      'a misfit in JSON',
      [
        { Item: 'a', Count: 1 },
        { Item: 'b', Count: 'lots' },
      ],
      '',
      {},
      422,
      { row: 2, column: 'Count' },
    ],
    [
      'a misfit in CSV',
      'Item,Count\na,1\nb,lots',
      'mode=replace',
      {},
      422,
      { row: 2, line: 3, column: 'Count' },
    ],
    ['a blank key', [{ Item: 'a' }, { Count: 1 }], '', {}, 422, { row: 2, column: 'Item' }],
    ['a repeated key', 'Item\na\nb\na', '', {}, 422, { row: 3, column: 'Item' }],
    [
      'appending a key that exists',
      'Item,Count\na,1\nink,2',
      'mode=append',
      {},
      422,
      { row: 2, column: 'Item' },
    ],
  ])('%s', async (_, body, query, headers, status, details) => {
    const feed = await stock();
    const answer = await feed.post(body, query, headers);
    expect(answer).toMatchObject({
      status,
      body: { error: expect.any(String), message: expect.any(String), ...details },
    });
    expect(await feed.rows()).toEqual(STOCK);
  });

  test('a revoked key stops at once, and no key is stored', async () => {
    const feed = await stock();
    const [stored] = await server.sql('select * from private.feed_keys where dataset_id = $1', [
      feed.dataset,
    ]);
    expect(JSON.stringify(stored)).not.toContain(feed.key.slice(4, 20));
    await call(team.owner, 'revoke_feed_key', { feed_key: stored.id });
    expect((await feed.post({ Item: 'a' })).status).toBe(401);
  });

  test('a burst of 100 passes, and a key past its rate is told when to retry', async () => {
    const feed = await feedOn({ n: 'number' });
    const burst = await Promise.all(Array.from({ length: 100 }, (_, n) => feed.post({ n })));
    expect(burst.filter(({ status }) => status === 200)).toHaveLength(100);

    await server.sql(
      `update private.feed_keys set busy_until = now() + interval '1 hour' where dataset_id = $1`,
      [feed.dataset],
    );
    const { status, headers } = await feed.post({ n: 0 });
    expect([status, headers.get('Retry-After')]).toEqual([429, '1']);
    expect(await feed.rows()).toHaveLength(100);
  });

  test('editors see recent requests, and a busy feed does not bury an error', async () => {
    const feed = await feedOn({ n: 'number' });
    await feed.post({ n: 'many' });
    for (let n = 0; n < 12; n++) await feed.post({ n });
    const { data } = await team.owner
      .from('feed_requests')
      .select()
      .eq('dataset_id', feed.dataset)
      .order('id');
    expect(data).toHaveLength(11);
    expect(data![0]).toMatchObject({
      status: 422,
      key_label: 'Script',
      answer: { message: expect.stringContaining('"many"') },
    });
  });
});

describe('retention', () => {
  test('a stream keeps its newest rows, on disk too', async () => {
    const feed = await feedOn({ n: 'number' }, { rows: [[1], [2], [3], [4], [5]] });
    await call(team.owner, 'set_retention', { dataset: feed.dataset, keep_rows: 3 });
    await maintain(server);
    expect(await feed.rows()).toEqual([[3], [4], [5]]);

    expect((await feed.post('n\n6\n7')).body).toEqual(counts(2, 0, 2, 3));
    expect(await feed.rows()).toEqual([[5], [6], [7]]);
    expect(
      await server.sql('select from private.record_versions where dataset_id = $1', [feed.dataset]),
    ).toHaveLength(3);
  });

  test('or its last days, by a column or by when rows were written, and still looks late', async () => {
    const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();
    const rows = [['old', daysAgo(9)], ['new', daysAgo(5)], ['undated']];
    const feed = await feedOn({ Name: 'text', At: 'datetime' }, { rows });
    const { updated_at } = await feed.described();
    await call(team.owner, 'set_retention', {
      dataset: feed.dataset,
      keep_days: 7,
      by_column: 'c2',
    });
    await maintain(server);
    expect(await feed.rows()).toEqual(rows.slice(1));

    await server.sql(
      `update private.record_versions set written_at = now() - interval '8 days' where dataset_id = $1 and record_id = 3`,
      [feed.dataset],
    );
    await call(team.owner, 'set_retention', { dataset: feed.dataset, keep_days: 7 });
    await maintain(server);
    expect(await feed.rows()).toEqual([rows[1]]);
    expect((await feed.described()).updated_at).toBe(updated_at);
  });
});

describe('snippets', () => {
  test.each([
    ['curl', 'sh'],
    ['javascript', 'js'],
    ['python', 'python'],
  ])('the Connect panel’s %s runs, whatever the columns are called', async (kind, language) => {
    const names = [
      [`it's "$(x)" \\ \`y\``, 'text'],
      ['__proto__', 'number'],
      ['größe', 'boolean'],
      ['日付', 'date'],
    ];
    const feed = await feedOn(Object.fromEntries(names));
    const input = {
      url: server.url,
      key: feed.key,
      dataset: await feed.described(),
      now: new Date(0),
    };
    expect(await runSnippet(language, SNIPPETS[kind].write(input))).toContain('added');
    expect(await feed.rows()).toEqual([['example', 42, true, '1970-01-01']]);
  });

  test('those in the manual run, in order', async () => {
    const feed = await feedOn({});
    const env = { TALLYWALL_URL: server.url, TALLYWALL_KEY: feed.key };
    const after: unknown[] = [];
    for (const [, language, code] of fs
      .readFileSync('docs/feeds.md', 'utf8')
      .matchAll(/^```(\w+)\n(.*?)^```/gms)) {
      await runSnippet(language, code, env);
      after.push((await feed.rows()).map(([order, , amount]) => [order, amount].join(' ')).join());
    }
    expect(after).toEqual(['A-1 120.5', 'A-1 0', 'A-1 0,A-2 80,A-3 15', 'A-3 25,A-4 60']);
  });
});
