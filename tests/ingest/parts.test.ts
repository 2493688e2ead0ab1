import { afterAll, expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { csvOf, LOOK_ALIKES, ORDER_COLUMNS, ordersOf } from '../support/depots.ts';
import { feedFor } from '../support/feed.ts';
import { createBoardOf, visitLink } from '../support/publishing.ts';
import { startServer } from '../support/server.ts';
import { call, foundTeam, importRows, storedRows } from '../support/team.ts';

const server = await startServer();
const team = await foundTeam(server);
afterAll(() => server.stop());

async function totals(dataset: string) {
  const sums = {};
  for (const [, { c4, c5 }] of await storedRows(server, dataset)) sums[c5] = (sums[c5] ?? 0) + c4;
  return sums;
}

/** Two depots send the same order numbers at once, to a dataset with no columns yet. */
async function depots() {
  const feed = await feedFor(server, team, await team.createDataset('Orders', {}));
  const answers = await Promise.all(
    ['Lyon', 'Paris'].map((name, depot) =>
      feed.post(csvOf(ordersOf(depot, 6)), `match=Order&part=Depot=${name}`),
    ),
  );
  expect(answers.map(({ body }) => body)).toMatchObject([{ added: 6 }, { added: 6 }]);
  return feed;
}

test('every mode keeps to the part, and to the span', async () => {
  const { dataset, post, described } = await depots();
  await post({ Order: 'A-1', Amount: 101 }, 'part=depot=lyon');
  await post({ Order: 'A-6' }, 'part=Depot=Paris&mode=delete');
  expect(await totals(dataset)).toEqual({ Lyon: 121, Paris: 150 });

  const [, second, , fourth] = ordersOf(1, 6);
  const { body } = await post(csvOf([second, fourth]), 'part=Depot=Paris&mode=mirror&span=date');
  expect(body).toEqual({ added: 0, changed: 0, removed: 1, rows: 10 });

  await call(team.owner, 'change_columns', { dataset, changes: [{ id: 'c5', name: 'Site' }] });
  await post(csvOf(ordersOf(0, 2)), 'part=Depot=Lyon&mode=replace');
  expect(await totals(dataset)).toEqual({ Lyon: 3, Paris: 120 });
  expect((await described()).key_columns).toEqual(['c1', 'c5']);
});

test('a row’s own part is known in any case', async () => {
  const { dataset, post } = await depots();
  await post({ Order: 'A-1', Amount: 101, Depot: 'LYON' }, '');
  expect(await totals(dataset)).toEqual({ Lyon: 121, Paris: 210 });
});

test('push keeps to them too', async () => {
  const { dataset, key } = await depots();
  const flags = ['--url', server.url, '--key', key, '--mode', 'replace', '--span', 'Date'];
  const [first, , third] = ordersOf(0, 3);
  const input = csvOf([first, third]);
  expect(await runCli(['push', '-', ...flags, '--part', 'Depot=Lyon'], {}, input)).toMatchObject({
    code: 0,
    stdout: 'Orders: 0 added, 0 changed, 1 removed; 11 rows now.\n',
  });
  expect(await runCli(['push', '-', ...flags], {}, input)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--part Depot='),
  });
  const mixedUp = await runCli(
    ['push', '-', ...flags.slice(0, 4), '--part', 'Depot=Paris'],
    {},
    csvOf(ordersOf(2, 6)),
  );
  expect(mixedUp.stderr).toContain('beyond recognition');
  expect((await totals(dataset)).Lyon).toBe(19);
});

test.each([
  [{ Order: 'A-1' }, '', 422, 'row 1 (line 1) has none'],
  [
    [{ Order: 'A-1' }, { Order: 'A-2', Depot: 'Paris' }],
    'part=Depot=Lyon',
    422,
    'row 2 (line 1) has "Paris"',
  ],
  [{ Order: 'A-1' }, 'part=Lyon', 400, 'as in Depot=Lyon'],
  [{ Order: 'A-1' }, 'part=Customer=Blanc', 400, 'by "Depot", not "Customer"'],
  [{ Order: 'A-1' }, 'part=Dept=Lyon&mode=mirror', 400, 'not "Dept"'],
  [{ Order: 'A-1' }, 'part=Depot=Lyon&mode=mirror&span=When', 422, '"When" is not one'],
  [[], 'part=Depot=Lyon&mode=mirror', 400, 'would empty Lyon'],
])('%j with ?%s is refused', async (rows, query, status, message) => {
  const { dataset, post } = await depots();
  expect(await post(rows, query)).toMatchObject({
    status,
    body: { message: expect.stringContaining(message) },
  });
  expect(await totals(dataset)).toEqual({ Lyon: 21, Paris: 210 });
});

test('a part is not added to a dataset whose rows would have none', async () => {
  const dataset = await team.createDataset('Orders', ORDER_COLUMNS, { rows: ordersOf(0, 2) });
  const { post } = await feedFor(server, team, dataset);
  expect((await post({ Order: 'A-1' }, 'part=Depot=Lyon')).body.message).toContain(
    'would be in no part',
  );
});

test('a key for one part needs no parameter, and reaches no other', async () => {
  const { dataset } = await depots();
  const { key, post } = await feedFor(server, team, dataset, 'lyon');
  await post(csvOf(ordersOf(0, 2)), 'mode=mirror');
  await post({ Order: 'A-1', Amount: 5 });
  expect(await totals(dataset)).toEqual({ Lyon: 7, Paris: 210 });

  for (const mode of ['merge', 'delete', 'replace']) {
    expect((await post({ Order: 'A-1' }, `mode=${mode}&part=Depot=Paris`)).body.error).toBe(
      'wrong_part',
    );
  }
  const rows = JSON.stringify([{ c1: 'A-1', c5: 'Paris' }]);
  await expect(call(server.client(), 'write_feed', { key, mode: 'delete', rows })).rejects.toThrow(
    'This is for Lyon',
  );
  await post([], 'mode=replace&allow_empty=true');
  expect(await totals(dataset)).toEqual({ Paris: 210 });

  await importRows(team.owner, dataset, 'rewrite', [], { part_column: '' });
  expect((await post([], 'mode=replace&allow_empty=true')).status).toBe(409);
  expect(await totals(dataset)).toEqual({ Paris: 210 });
});

test.each(LOOK_ALIKES)('the warning, for %s', async (_, orders, isWarned) => {
  for (const mode of ['merge', 'mirror']) {
    const dataset = await team.createDataset('Orders', ORDER_COLUMNS, {
      key: ['Order'],
      rows: ordersOf(0, 6),
    });
    const { body } = await (
      await feedFor(server, team, dataset)
    ).post(csvOf(orders), `mode=${mode}`);
    expect(body.notices).toEqual(
      isWarned ? [expect.stringContaining("another part's")] : undefined,
    );
  }
});

test('a link says that a part is late until that part is alive again, and not which', async () => {
  const { dataset, post } = await depots();
  await server.startRunner();
  await server.sql(
    `update private.datasets set parts = jsonb_set(parts, '{Lyon,delivered_at}', to_jsonb(now() - interval '3 days')) where id = $1`,
    [dataset],
  );
  await call(team.owner, 'update_dataset', { dataset, patch: { cadence_seconds: 86_400 } });
  const { board } = await createBoardOf(team, { Rows: { kind: 'number', dataset_id: dataset } });
  const visitor = visitLink(server, (await call(team.owner, 'create_share', { board })).token);

  await post({ Order: 'A-7', Amount: 1 }, 'part=Depot=Paris');
  await expect.poll(visitor.figures, { timeout: 20_000 }).toEqual({ Rows: 13 });
  expect(visitor.widgets().Rows.late).toEqual({
    parts: 'Part of the data',
    text: expect.stringMatching(/^nothing since \w+day$/),
  });
  await post([], 'part=Depot=Lyon');
  await expect.poll(() => visitor.widgets().Rows.late, { timeout: 20_000 }).toBeUndefined();
});
