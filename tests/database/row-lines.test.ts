import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { importSteps } from '../../src/sync/import-steps.ts';
import { runImport } from '../../src/sync/run-import.ts';
import { supabaseTransport } from '../../src/sync/supabase-transport.ts';
import { startServer } from '../support/server.ts';
import { call, foundTeam, storedRows } from '../support/team.ts';

const server = await startServer();
const team = await foundTeam(server);
afterAll(() => server.stop());

const TYPES = ['text', 'number', 'boolean', 'date', 'datetime'];
const COLUMNS = TYPES.map((type, index) => ({ id: `c${index + 1}`, name: type, type }));

function send(dataset: string, mode, rows: string) {
  const steps = importSteps(supabaseTransport(team.owner), { dataset, mode, source: 'lines' });
  return runImport(steps, { batches: () => [{ rows, progress: 1 }] });
}

const linesOf = (rows: object[]) => rows.map((row) => JSON.stringify(row)).join('\n');
const stock = () =>
  team.createDataset('Stock', { Item: 'text', Count: 'number' }, { key: ['Item'] });

const piece = fc.constantFrom('a', '7', ' ', ',', '}', '"', '\\', '\n', '"c1":', 'null', 'é', '🙂');
const text = fc.oneof(
  fc.string({ unit: piece, maxLength: 5 }),
  fc.integer({ min: 195, max: 203 }).map((length) => 'k'.repeat(length)),
);
const number = fc.oneof(fc.integer(), fc.double({ noNaN: true, noDefaultInfinity: true }));
const day = fc.constantFrom('2024-02-29', '2023-02-29', '1900-02-29', '2026-04-31', '2026-12-31');
const time = day.map((date) => `${date}T23:59:59.999Z`);
const fitting = [text, number, fc.boolean(), day, time];
const anyCell = fc.oneof(...fitting, fc.constant(null), fc.constant(['a']));
const row = fc.record(
  Object.fromEntries(
    COLUMNS.map(({ id }, index) => [
      id,
      fc.oneof({ arbitrary: fitting[index], weight: 9 }, anyCell),
    ]),
  ),
  { requiredKeys: [] },
);
const ROWS = fc.sample(row, { seed: 1, numRuns: 1500 });

test('a line that the pattern accepts is one that the full check accepts', async () => {
  await server.sql(`
    create function private.passes(line text, columns jsonb) returns boolean language plpgsql as $$
    begin
      perform private.check_cells(private.row_list(line), columns);
      return true;
    exception when others then
      return false;
    end $$`);
  const malformed = ['{"c1":"a"', '{"c1":"a",}', '{"c2":01}', '{"c2":1e999}', '{"c9":1}', '{}{}'];
  const [counts] = await server.sql(
    `select count(*) filter (where is_sound)::integer as accepted,
       count(*) filter (where not passes)::integer as unsound,
       array_to_json(array_agg(line) filter (where is_sound and not passes)) as wrongly
     from private.numbered_lines($1),
       private.are_sound_lines(line, $2::jsonb) as is_sound, private.passes(line, $2::jsonb) as passes`,
    [[linesOf(ROWS), ...malformed].join('\n'), JSON.stringify(COLUMNS)],
  );
  expect(counts.wrongly).toBeNull();
  expect(counts.accepted).toBeGreaterThan(200);
  expect(counts.unsound).toBeGreaterThan(200);
});

test.each([['c1'], ['c2'], ['c3'], ['c4'], ['c1,c2']])(
  'the key %s that is cut from a line is the one that parsing it gives',
  async (key) => {
    const keyed = ROWS.filter((cells) => key.split(',').every((id) => cells[id] != null));
    const repeated = '{"c1":"old","c2":1,"c3":true,"c4":"2024-01-01","c1":"new","c2":2}';
    const differing = await server.sql(
      `select line from private.keyed_lines($1, $2::jsonb, string_to_array($3, ','))
       where key is distinct from private.key_of(line::jsonb, string_to_array($3, ','))`,
      [`${linesOf(keyed)}\n${repeated}`, JSON.stringify(COLUMNS), key],
    );
    expect(keyed.length).toBeGreaterThan(200);
    expect(differing).toEqual([]);
  },
);

test('lines and a list store the same rows, and each matches what the other stored', async () => {
  const rows = [{ c1: 'pens', c2: 1.5 }, { c1: 'null', c2: null }, { c1: 'a "b",\n\u0001}' }];
  const [fromLines, fromList] = [await stock(), await stock()];
  await send(fromLines, 'merge', linesOf(rows.slice(0, 2)));
  await send(fromLines, 'merge', `${linesOf(rows)}\n`);
  await send(fromList, 'merge', JSON.stringify(rows, null, 2));

  const expected = [
    [1, { c1: 'pens', c2: 1.5 }],
    [2, { c1: 'null' }],
    [3, rows[2]],
  ];
  for (const dataset of [fromLines, fromList]) {
    expect(await storedRows(server, dataset)).toEqual(expected);
    expect((await call(team.owner, 'read_records', { dataset })).rows).toEqual(expected);
  }
  const unchanged = { added: 0, changed: 0, removed: 0, rows: 3 };
  expect(await send(fromLines, 'mirror', JSON.stringify(rows))).toEqual(unchanged);
  expect(await send(fromList, 'replace', linesOf(rows))).toEqual(unchanged);
});

test.each([
  [{ c2: 2 }, 'The key (Item) is blank.'],
  [{ c1: null }, 'The key (Item) is blank.'],
  [{ c1: 'pens' }, 'Two rows have the same key (Item).'],
  [{ c1: 'ink', c2: 'many' }, '"Count" holds number values, and "many" is not one.'],
  [{ c1: 'x'.repeat(100_001) }, 'A cell holds at most 100,000 characters'],
  [{ c1: 'ink', id: { nested: [] } }, 'Only a rewrite names records by their "id".'],
])('a bad line is refused with its cause, and nothing is stored (%#)', async (bad, cause) => {
  const [empty, filled] = [await stock(), await stock()];
  await send(filled, 'append', linesOf([{ c1: 'pens' }]));
  for (const dataset of [empty, filled]) {
    const before = await storedRows(server, dataset);
    await expect(send(dataset, 'merge', linesOf([{ c1: 'pens' }, bad]))).rejects.toThrow(cause);
    expect(await storedRows(server, dataset)).toEqual(before);
  }
});

test('the pattern covers the widest dataset', async () => {
  const values = ['a', 1, true, '2024-02-29', '2024-02-29T00:00:00.000Z'];
  const places = Array.from({ length: 500 }, (_, index) => index);
  const columns = places.map((it) => ({ id: `c${it + 1}`, type: TYPES[it % 5] }));
  const cells = Object.fromEntries(places.map((it) => [`c${it + 1}`, values[it % 5]]));
  const [{ is_sound }] = await server.sql(
    'select private.are_sound_lines($1, $2::jsonb) as is_sound',
    [linesOf(Array.from({ length: 100 }, () => cells)), JSON.stringify(columns)],
  );
  expect(is_sound).toBe(true);
});
