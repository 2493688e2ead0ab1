import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { nestedFilter } from '../support/filters.ts';
import { startServer } from '../support/server.ts';
import { call, foundTeam } from '../support/team.ts';

const REFUSAL = 'A filter can nest its groups at most 20 deep.';

let server, ada, workspace;

beforeAll(async () => {
  server = await startServer();
  ({ owner: ada, workspace } = await foundTeam(server));
});
afterAll(() => server.stop());

const viewOf = (filter) => ({ filters: [{ dataset: randomUUID(), filter }] });
const createBoard = async (more) =>
  (await call(ada, 'create_board', { workspace, name: 'Sales', ...more })).id;
const patchBoard = (board, patch) => call(ada, 'update_board', { board, patch });

async function createWidget(config = {}) {
  const id = randomUUID();
  const board = await createBoard({ widgets: [{ id, kind: 'number', config }] });
  const patch = (set) => call(ada, 'edit_widgets', { board, patches: [{ id, set }] });
  return { board, id, patch };
}

async function createScreen() {
  const tv = await server.signInAnonymously();
  const { code } = await call(tv, 'check_in_screen', { secret: randomUUID() });
  return (await call(ada, 'pair_screen', { workspace, code })).id;
}

test.each(
  Object.entries({
    'a new board': (filter) => createBoard({ default_view: viewOf(filter) }),
    'a default view': async (filter) =>
      patchBoard(await createBoard(), { default_view: viewOf(filter) }),
    'a new widget': (filter) => createWidget({ filter }),
    'a measure': async (where) =>
      (await createWidget()).patch({ config: { measures: [{ op: 'share', where }] } }),
    'a screen': async (filter) =>
      call(ada, 'update_screen', { screen: await createScreen(), view: viewOf(filter) }),
  }),
)('%s takes a filter 20 deep, and none deeper', async (_, save) => {
  await save(nestedFilter(20));
  await expect(save(nestedFilter(21))).rejects.toThrow(REFUSAL);
  await expect(save(nestedFilter(300))).rejects.toThrow(REFUSAL);
});

test('a deeper one that is stored already stands in the way of no other change', async () => {
  const filter = nestedFilter(24);
  const [{ board, id, patch }, screen] = [await createWidget(), await createScreen()];
  const view = viewOf(filter);
  const store = (table, column, value, row) =>
    server.sql(
      `update private.${table} set ${column} = '${JSON.stringify(value)}' where id = '${row}'`,
    );
  await store('widgets', 'config', { filter }, id);
  await store('boards', 'default_view', view, board);
  await store('screens', 'view', view, screen);

  const range = { kind: 'this', unit: 'month' };
  await patch({ x: 2, config: { goal: 5 } });
  await patchBoard(board, { name: 'Renamed', default_view: { range } });
  await call(ada, 'update_screen', { screen, view: { ...view, range } });
  const { data } = await ada.from('widgets').select('config').eq('id', id).single();
  expect(data.config).toEqual({ filter, goal: 5 });
});
