import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { supabaseTransport } from '../../src/sync/supabase-transport.ts';
import { startServer, type SignedIn, type TestServer } from '../support/server.ts';
import { call, foundTeam, type Team } from '../support/team.ts';

let server: TestServer;
let team: Team;
let ada: SignedIn;

beforeAll(async () => {
  server = await startServer();
  team = await foundTeam(server);
  ada = team.owner;
});
afterAll(() => server.stop());

async function switchOn(secret: string = randomUUID()) {
  const tv = await server.signInAnonymously();
  const checkIn = (status = {}) => call(tv, 'check_in_screen', { secret, ...status });
  return { tv, secret, checkIn, ...((await checkIn()) as { code: string; screen?: string }) };
}

const pair = (code: string, person = ada) =>
  call(person, 'pair_screen', { workspace: team.workspace, code });

async function pairedScreen() {
  const television = await switchOn();
  const { id: screen } = await pair(television.code);
  const control = (name: string, args = {}) => call(ada, name, { screen, ...args });
  const play = (...boards: string[]) =>
    control('update_screen', { playlist: boards.map((board) => ({ board, seconds: 30 })) });
  const row = async () => (await television.tv.from('screens').select().single()).data;
  return { ...television, screen, control, play, row };
}

/** A board with one widget on a dataset of its own. */
async function createBoard(...more: object[]) {
  const dataset = await team.createDataset('Orders', { Amount: 'number' }, { rows: [[1]] });
  const widget = randomUUID();
  const { id: board } = await call(ada, 'create_board', {
    workspace: team.workspace,
    name: 'Sales',
    widgets: [{ id: widget, kind: 'number', dataset_id: dataset }, ...more],
  });
  const patch = (set: object) =>
    call(ada, 'edit_widgets', { board, patches: [{ id: widget, set }] });
  return { board, dataset, patch };
}

async function idsIn(person: SignedIn, view: string, column = 'id') {
  const { data, error } = await person.from(view).select(column);
  expect(error).toBeNull();
  return data!.map((row) => row[column]);
}

/** The streams that an action renames or removes. */
/** The stream of a screen's results is given as `results`. */
async function topicsRenamedBy(action: () => Promise<unknown>) {
  const read = () =>
    server.sql<{
      id;
      topic;
    }>(`select case when kind = 'screen' then 'results' else id::text end as id, topic
 from private.streams left join private.audiences using (id)`);
  const before = await read();
  await action();
  const after = new Set((await read()).map(({ topic }) => topic));
  return new Set(before.filter(({ topic }) => !after.has(topic)).map(({ id }) => id));
}

async function accessNotices(person: SignedIn) {
  const heard: string[] = [];
  await new Promise((resolve) =>
    supabaseTransport(person).listen(`user:${person.user.id}`, {
      onMessage: (event) => heard.push(event),
      onJoined: resolve,
    }),
  );
  return heard;
}

describe('pairing', () => {
  test('a code gives the most recently edited board, however it is typed, and works once', async () => {
    const older = await createBoard();
    await createBoard();
    await older.patch({ title: 'Edited last' });
    const { tv, code, checkIn } = await switchOn();
    const heard = await accessNotices(tv);
    expect(code).toMatch(/^[ACDEFHJKMNPRTWXY3479]{6}$/);
    expect((await checkIn()).code).toBe(code);

    const { id } = await pair(` ${code.slice(0, 3)}-${code.slice(3).toLowerCase()} `);
    await expect.poll(() => heard).toEqual(['access']);
    expect(await checkIn()).toEqual({ screen: id, now: expect.closeTo(Date.now(), -5) });
    expect((await tv.from('screens').select().single()).data).toMatchObject({
      name: 'Screen 1',
      playlist: [{ board: older.board, seconds: 30 }],
    });
    expect((await pair(code)).problem).toContain('No screen is showing that code');
  });

  test('a code is replaced before it expires, and refused after', async () => {
    const expireIn = (code: string, time: string) =>
      server.sql(
        `update private.pairing_codes set expires_at = now() + interval '${time}' where code = $1`,
        [code],
      );
    const ageing = await switchOn();
    await expireIn(ageing.code, '4 minutes');
    const { code: next } = await ageing.checkIn();
    expect(next).not.toBe(ageing.code);
    expect(await pair(ageing.code)).toHaveProperty('id');
    expect(await pair(next)).toHaveProperty('problem');

    const expired = await switchOn();
    await expireIn(expired.code, '-1 second');
    expect(await pair(expired.code)).toHaveProperty('problem');
  });

  test('after ten wrong codes even the right one waits, and only for that person', async () => {
    const grace = await team.invite('Grace');
    const { code } = await switchOn();
    for (let guess = 0; guess < 10; guess++) {
      expect(await pair('000000', grace)).toHaveProperty('problem');
    }
    await expect(pair(code, grace)).rejects.toThrow('Too many wrong codes. Try again in 10 min.');
    expect(await pair((await switchOn()).code)).toHaveProperty('id');

    await server.sql(`update private.pairing_guesses set window_ends_at = now() where true`);
    expect(await pair(code, grace)).toHaveProperty('id');
  });

  test('only editors pair and control, and only anonymous users check in', async () => {
    const viewer = await team.invite('Vera', 'viewer');
    const { screen, tv } = await pairedScreen();
    await expect(pair((await switchOn()).code, viewer)).rejects.toThrow('Viewers cannot');
    for (const name of [
      'update_screen',
      'feature_board',
      'announce_on_screen',
      'identify_screen',
      'reload_screen',
      'revoke_screen',
    ]) {
      await expect(call(viewer, name, { screen })).rejects.toThrow('Viewers cannot');
      await expect(call(tv, name, { screen })).rejects.toThrow('no access');
    }
    await expect(call(ada, 'check_in_screen', { secret: randomUUID() })).rejects.toThrow(
      'anonymous',
    );
    await expect(call(tv, 'check_in_screen', { secret: 'short' })).rejects.toThrow('32 to 200');
  });

  test('a screen that lost its login reclaims its place, and the old login is cut off', async () => {
    const { board, dataset } = await createBoard();
    const { tv: old, secret, screen } = await pairedScreen();
    let fresh;
    const renamed = await topicsRenamedBy(async () => (fresh = await switchOn(secret)));
    expect(fresh.screen).toBe(screen);
    expect(renamed).toEqual(new Set([screen, 'results', board, dataset]));
    expect(await idsIn(fresh.tv, 'datasets')).toEqual([dataset]);
    expect(await idsIn(old, 'datasets')).toEqual([]);
    expect(await idsIn(old, 'screens')).toEqual([]);
  });

  test('logins that never became screens are cleared away', async () => {
    const [paired, waiting, abandoned] = [await pairedScreen(), await switchOn(), await switchOn()];
    await server.sql(`update auth.users set created_at = now() - interval '2 days' where true`);
    await server.sql(`update private.pairing_codes set expires_at = now() where code = $1`, [
      abandoned.code,
    ]);
    await server.sql('select public.maintain()');
    expect((await paired.checkIn()).screen).toBe(paired.screen);
    expect((await waiting.checkIn()).code).toBe(waiting.code);
    await expect(abandoned.checkIn()).rejects.toThrow('anonymous login');
  });
});

describe('access', () => {
  async function uploadImage() {
    const args = { workspace: team.workspace, name: 'logo.png', size: 1, type: 'image/png' };
    const file: { id: string; storage_key: string } = await call(ada, 'begin_upload', args);
    const bucket = ada.storage.from('files');
    await bucket.upload(file.storage_key, new Uint8Array(1), { contentType: 'image/png' });
    await call(ada, 'finish_upload', { file: file.id });
    return file;
  }

  test('of everything in the API, a screen reads only what it shows', async () => {
    const [used, unused] = [await uploadImage(), await uploadImage()];
    const other = await createBoard();
    await pairedScreen();
    const { board, dataset } = await createBoard({ kind: 'image', file_id: used.id });
    const { tv, screen } = await pairedScreen();

    const views = await server.sql<{ name: string }>(
      `select viewname as name from pg_views where schemaname = 'public'`,
    );
    const counts = {};
    for (const { name } of views) {
      const { length } = (await tv.from(name).select()).data ?? [];
      if (length > 0) counts[name] = length;
    }
    expect(counts).toEqual({
      screens: 1,
      paired_screens: 1,
      boards: 1,
      widgets: 2,
      datasets: 1,
      records: 1,
    });
    expect(await idsIn(tv, 'screens')).toEqual([screen]);
    expect(await idsIn(tv, 'boards')).toEqual([board]);
    expect(await idsIn(tv, 'records', 'dataset_id')).toEqual([dataset]);
    expect(await idsIn(tv, 'widgets', 'storage_key')).toContain(used.storage_key);
    expect((await tv.storage.from('files').download(used.storage_key)).error).toBeNull();
    expect((await tv.storage.from('files').download(unused.storage_key)).data).toBeNull();
    for (const stream of [team.workspace, other.board, other.dataset]) {
      await expect(call(tv, 'read_changes', { stream })).rejects.toThrow('no access');
    }
  });

  test('it hears its board, but enters no room, and edits nothing', async () => {
    const { board, dataset } = await createBoard();
    const { tv } = await pairedScreen();
    const { topic }: { topic: string } = await call(tv, 'read_changes', { stream: board });
    const joins = (name: string) =>
      new Promise((onJoined) => supabaseTransport(tv).listen(name, { onMessage() {}, onJoined }));
    expect(await Promise.all([joins(topic), joins(`room:${topic}`)])).toEqual([true, false]);
    await expect(call(tv, 'edit_widgets', { board })).rejects.toThrow('no access');
    await expect(call(tv, 'edit_records', { dataset })).rejects.toThrow('no access');
  });

  test('it reads no changes from before it was given a board', async () => {
    const { board, patch } = await createBoard();
    await patch({ title: 'Confidential' });
    await patch({ title: 'Revenue' });
    const { tv } = await pairedScreen();
    await patch({ title: 'Income' });
    const read = (after: number) => call(tv, 'read_changes', { stream: board, after });
    expect(await read(1)).toMatchObject({ changes: [] });
    expect(await read(2)).toMatchObject({ changes: [{ seq: 3 }] });
  });

  test('each loss renames just the topics lost, and each change is told to the screen', async () => {
    const [second, first] = [await createBoard(), await createBoard()];
    const { tv, screen, play, control, row } = await pairedScreen();
    const heard = await accessNotices(tv);

    async function expectAccess(action, { reads, renames }: Record<string, string[]>) {
      const notices = heard.length;
      expect(await topicsRenamedBy(action)).toEqual(new Set(renames));
      const readable = [...(await idsIn(tv, 'boards')), ...(await idsIn(tv, 'datasets'))];
      expect(new Set(readable)).toEqual(new Set(reads));
      await expect.poll(() => heard.length).toBe(notices + 1);
    }

    const boards = [first.board, second.board];
    await expectAccess(() => play(...boards), {
      reads: [...boards, first.dataset, second.dataset],
      renames: [],
    });
    await expectAccess(() => first.patch({ dataset_id: second.dataset }), {
      reads: [...boards, second.dataset],
      renames: [first.dataset],
    });
    await expectAccess(() => call(ada, 'delete_board', { board: second.board }), {
      reads: [first.board, second.dataset],
      renames: [second.board],
    });
    expect((await row()).playlist).toEqual([{ board: first.board, seconds: 30 }]);
    await expectAccess(() => first.patch({ deleted: true }), {
      reads: [first.board],
      renames: [second.dataset],
    });
    await expectAccess(() => call(ada, 'restore_board', { board: second.board }), {
      reads: [...boards, second.dataset],
      renames: [],
    });
    await expectAccess(() => play(second.board), {
      reads: [second.board, second.dataset],
      renames: [first.board],
    });
    await expectAccess(() => control('revoke_screen'), {
      reads: [],
      renames: [screen, 'results', second.board, second.dataset],
    });
  });

  test('a board shown now is readable until its time is up', async () => {
    const featured = await createBoard();
    const { board } = await createBoard();
    const { tv, control, row } = await pairedScreen();
    await control('feature_board', { board: featured.board, seconds: 60 });
    expect(await idsIn(tv, 'datasets')).toContain(featured.dataset);

    await server.sql('update private.screens set featured_until = now() where true');
    await server.sql('select public.maintain()');
    expect(await idsIn(tv, 'boards')).toEqual([board]);
    expect(await row()).toMatchObject({ featured_board_id: null });
  });
});

describe('settings and status', () => {
  test('a screen follows its workspace’s calendar', async () => {
    const { tv, screen } = await pairedScreen();
    const calendar = { time_zone: 'Asia/Tokyo', week_start: 7 };
    await call(ada, 'update_workspace', { workspace: team.workspace, ...calendar });
    const { changes } = await call(tv, 'read_changes', { stream: screen, after: 0 });
    expect(changes.at(-1).entities.screens[screen]).toMatchObject(calendar);
  });

  test('status goes to the screen’s own stream, and only when it is news', async () => {
    const { board } = await createBoard();
    const { screen, checkIn, row } = await pairedScreen();
    const seqOf = async (stream: string) => (await call(ada, 'read_changes', { stream })).seq;
    const listed = await seqOf(team.workspace);
    const status = { board, paused: true, width: 3840, height: 2160 };
    await checkIn(status);
    await checkIn(status);
    expect(await row()).toMatchObject({ shown_board_id: board, is_paused: true, width: 3840 });
    expect([await seqOf(screen), await seqOf(team.workspace)]).toEqual([1, listed]);
  });

  test('bad settings are refused by name, and change nothing', async () => {
    const { board } = await createBoard();
    const { control, row } = await pairedScreen();
    const { id: workspace } = await call(ada, 'create_workspace', { name: 'Elsewhere' });
    const { id: foreign } = await call(ada, 'create_board', { workspace, name: 'Foreign' });
    const entry = { board, seconds: 30 };
    const before = await row();

    for (const [name, args, message] of [
      ['update_screen', { name: ' ' }, 'needs a name'],
      ['update_screen', { theme: 'pink' }, 'dark, light or system'],
      ['update_screen', { view: [] }, 'must be an object'],
      ['update_screen', { playlist: {} }, 'must be a list'],
      ['update_screen', { playlist: [{ board, seconds: 4 }] }, '5 to 86,400 seconds'],
      ['update_screen', { playlist: [entry, entry] }, 'only once'],
      ['update_screen', { playlist: Array(21).fill(entry) }, 'at most 20'],
      ['update_screen', { playlist: [{ seconds: 30 }] }, 'was deleted'],
      ['update_screen', { playlist: [{ ...entry, board: foreign }] }, 'another workspace'],
      ['feature_board', { board: foreign }, 'another workspace'],
      ['feature_board', { board, seconds: 0 }, 'a second to a week'],
      ['announce_on_screen', { message: 'x'.repeat(201) }, 'at most 200'],
    ] as const) {
      await expect(control(name, args)).rejects.toThrow(message);
    }
    expect(await row()).toEqual(before);
  });
});
