import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startServer, type SignedIn, type TestServer } from '../support/server.ts';
import { call, foundTeam, type Team } from '../support/team.ts';

let server: TestServer;
let team: Team;
let ada: SignedIn;
let grace: SignedIn;

beforeAll(async () => {
  server = await startServer();
  team = await foundTeam(server);
  ada = team.owner;
  grace = await team.invite('Grace');
});
afterAll(() => server.stop());

async function createBoard(...widgets: object[]) {
  const { id } = await call(ada, 'create_board', {
    workspace: team.workspace,
    name: 'Sales',
    widgets: widgets.map((widget) => ({ kind: 'number', title: 'Revenue', ...widget })),
  });
  return id as string;
}

async function boardWithWidget(fields = {}) {
  const id = randomUUID();
  const board = await createBoard({ id, ...fields });
  const patch = (person: SignedIn, set: object, more = {}) =>
    call(person, 'edit_widgets', { board, patches: [{ id, set, ...more }] });
  const stored = async () => (await rowsOf('widgets', 'id', id))[0];
  return { board, id, patch, stored };
}

async function rowsOf(view: string, column: string, value: string) {
  return (await ada.from(view).select().eq(column, value)).data!;
}

async function lastChange(stream: string) {
  const { seq } = await call(ada, 'read_changes', { stream });
  const { changes } = await call(ada, 'read_changes', { stream, after: seq - 1 });
  return changes[0].entities;
}

async function activityOf(board: string) {
  const { data } = await ada
    .from('board_activity')
    .select()
    .eq('board_id', board)
    .order('happened_at');
  return data!.map(({ verbs, subject }) => `${verbs.join('+')} ${subject}`);
}

async function storedFile() {
  const [file] = await server.sql<{ id: string; storage_key: string }>(
    `insert into private.files (workspace_id, name, size, type, storage_key, uploader_name, is_stored)
     values ($1, 'logo.png', 1, 'image/png', gen_random_uuid(), 'Ada', true) returning id, storage_key`,
    [team.workspace],
  );
  return file;
}

describe('a board', () => {
  test('is created with its widgets and listed in the workspace', async () => {
    const board = await createBoard({ x: 3, w: 6 });
    expect((await lastChange(team.workspace)).boards[board]).toMatchObject({
      name: 'Sales',
      outline: [{ kind: 'number', x: 3, w: 6 }],
    });
  });

  test('is not created at all if one widget is bad', async () => {
    const before = await rowsOf('boards', 'workspace_id', team.workspace);
    await expect(createBoard({}, { w: 13 })).rejects.toThrow('must lie on the board');
    expect(await rowsOf('boards', 'workspace_id', team.workspace)).toEqual(before);
  });

  test('is created once however often the call is retried', async () => {
    const args = { workspace: team.workspace, name: 'Once', mutation: randomUUID() };
    expect(await call(ada, 'create_board', args)).toEqual(await call(ada, 'create_board', args));
    expect(await rowsOf('boards', 'name', 'Once')).toHaveLength(1);
  });

  test('can be read but not changed by a viewer, and is unknown to an outsider', async () => {
    const { board, patch } = await boardWithWidget();
    const viewer = await team.invite('Vera', 'viewer');
    const outsider = await server.signUp('otto@example.com');
    expect((await viewer.from('widgets').select().eq('board_id', board)).data).toHaveLength(1);
    await expect(patch(viewer, { title: 'Mine' })).rejects.toMatchObject({ status: 403 });
    await expect(call(viewer, 'delete_board', { board })).rejects.toMatchObject({ status: 403 });
    await expect(patch(outsider, { title: 'Mine' })).rejects.toMatchObject({ status: 404 });
    for (const view of ['boards', 'deleted_boards', 'widgets', 'board_activity']) {
      expect((await outsider.from(view).select()).data).toEqual([]);
    }
  });

  test('keeps a name that changed since it was seen', async () => {
    const board = await createBoard();
    await call(grace, 'update_board', { board, patch: { name: 'Hers' } });
    await call(ada, 'update_board', { board, patch: { name: 'Old' }, expected: { name: 'Sales' } });
    expect(await rowsOf('boards', 'id', board)).toMatchObject([{ name: 'Hers' }]);
  });

  test('comes back whole after being deleted, until it is purged', async () => {
    const { board, id, patch, stored } = await boardWithWidget();
    const widget = await stored();
    await call(ada, 'delete_board', { board });
    expect(await lastChange(board)).toMatchObject({
      boards: { [board]: null },
      widgets: { [id]: null },
    });
    await expect(patch(grace, { x: 1 })).rejects.toThrow('This board was deleted');

    await call(grace, 'restore_board', { board });
    expect((await lastChange(board)).widgets[id]).toEqual(widget);

    await call(ada, 'delete_board', { board });
    await server.sql('select public.maintain()');
    expect(await rowsOf('deleted_boards', 'id', board)).toHaveLength(1);
    await server.sql(
      `update private.boards set deleted_at = now() - interval '31 days' where id = $1`,
      [board],
    );
    await server.sql('select public.maintain()');
    await expect(call(ada, 'restore_board', { board })).rejects.toMatchObject({ status: 404 });
    await expect(call(ada, 'read_changes', { stream: board })).rejects.toMatchObject({
      status: 404,
    });
  });

  test('tells the list of its last edit by the next clean-up', async () => {
    const { board, patch } = await boardWithWidget();
    await server.sql('select public.maintain()');
    await patch(ada, { x: 5 });
    await server.sql('select public.maintain()');
    const [listed] = await rowsOf('boards', 'id', board);
    expect((await lastChange(team.workspace)).boards[board]).toEqual(listed);
    expect(listed.edited_at > listed.created_at).toBe(true);
  });
});

describe('a widget', () => {
  test("keeps both people's changes to different fields and settings", async () => {
    const { patch, stored } = await boardWithWidget({ config: { goal: 5, top: 3 } });
    await Promise.all([
      patch(ada, { title: 'Takings', config: { goal: null } }),
      patch(grace, { x: 4, config: { filter: { op: 'is', value: null } } }),
    ]);
    const { title, x, config } = await stored();
    expect({ title, x, config }).toEqual({
      title: 'Takings',
      x: 4,
      config: { top: 3, filter: { op: 'is', value: null } },
    });
  });

  test('takes a conditional patch only while the expected values hold', async () => {
    const { patch, stored } = await boardWithWidget({ config: { top: 3 } });
    await patch(ada, { title: 'A' }, { expected: { config: { top: 4 } } });
    await patch(ada, { title: 'B' }, { expected: { config: { top: null } } });
    expect((await stored()).title).toBe('Revenue');
    await patch(
      ada,
      { title: 'C' },
      { expected: { deleted: false, config: { top: 3, goal: null } } },
    );
    expect((await stored()).title).toBe('C');
  });

  test('is restored with what a colleague changed while it was being deleted', async () => {
    const { patch, stored } = await boardWithWidget();
    await patch(ada, { deleted: true });
    await patch(grace, { title: 'Late' });
    expect(await stored()).toBeUndefined();
    await patch(ada, { deleted: false });
    expect((await stored()).title).toBe('Late');
  });

  test.each([
    [{ title: 'x'.repeat(201) }, 'at most 200 characters'],
    [{ config: [] }, 'must be an object'],
    [{ config: { text: 'x'.repeat(100_001) } }, 'at most 100 kB'],
    [{ y: -1 }, 'must lie on the board'],
    [{ h: null }, 'must lie on the board'],
    [{ dataset_id: randomUUID() }, 'That dataset was deleted'],
    [{ file_id: randomUUID() }, 'That image was deleted'],
  ])('refuses bad patch %#', async (set, message) => {
    const { patch } = await boardWithWidget();
    await expect(patch(ada, set)).rejects.toThrow(message);
  });

  test('stays on its own board and in its own workspace', async () => {
    const { board, id, patch, stored } = await boardWithWidget();
    const other = await createBoard();
    await patch(ada, { board_id: other });
    expect((await stored()).board_id).toBe(board);
    await expect(
      call(ada, 'edit_widgets', { board: other, patches: [{ id, set: { x: 1 } }] }),
    ).rejects.toThrow('no longer on this board');

    const { id: workspace } = await call(ada, 'create_workspace', { name: 'Elsewhere' });
    const foreign = await call(ada, 'create_dataset', { workspace, name: 'Secret' });
    await expect(patch(ada, { dataset_id: foreign })).rejects.toThrow('another workspace');
    const widgets = [{ kind: 'number', dataset_id: foreign }];
    await call(ada, 'create_board', { workspace, name: 'Secrets', widgets });
    await call(ada, 'delete_workspace', { workspace });
    expect(await rowsOf('widgets', 'workspace_id', workspace)).toEqual([]);
  });

  test('hears that its dataset or image was deleted', async () => {
    const dataset = await team.createDataset('Orders', { Total: 'number' });
    const file = await storedFile();
    const { board, id, stored } = await boardWithWidget({ dataset_id: dataset, file_id: file.id });
    expect((await stored()).storage_key).toBe(file.storage_key);

    await call(ada, 'delete_dataset', { dataset });
    expect((await lastChange(board)).widgets[id]).toMatchObject({
      dataset_id: null,
      file_id: file.id,
    });
    await call(ada, 'delete_files', { workspace: team.workspace, ids: [file.id] });
    expect((await lastChange(board)).widgets[id]).toMatchObject({
      file_id: null,
      storage_key: null,
    });
  });
});

describe('activity', () => {
  test("folds one person's burst, and leaves out what was incidental", async () => {
    const { board, patch } = await boardWithWidget();
    await patch(ada, { title: 'T' });
    await patch(ada, { title: 'Takings' });
    await patch(ada, { x: 2 });
    await patch(grace, { y: 9 }, { incidental: true });
    await patch(grace, { config: { top: 1 } });
    await patch(grace, { deleted: true });
    expect(await activityOf(board)).toEqual([
      'created Sales',
      'renamed+moved Takings',
      'configured Takings',
      'deleted Takings',
    ]);
  });

  test('keeps the latest 50 entries, and announces those that it drops', async () => {
    const board = await createBoard();
    const [first] = await rowsOf('board_activity', 'board_id', board);
    const additions = Array.from({ length: 60 }, (_, index) => ({
      kind: 'text',
      title: `${index}`,
    }));
    await call(ada, 'edit_widgets', { board, additions });
    expect(await activityOf(board)).toHaveLength(50);
    expect((await lastChange(board)).board_activity[first.id]).toBeNull();
  });
});
