import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { ageRunners, createBoardOf } from '../support/publishing.ts';
import { startServer } from '../support/server.ts';
import { call, foundTeam } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());
const team = await foundTeam(server);
const { owner, workspace } = team;
const [runner, visitor] = [server.withSecretKey(), server.client()];
const dataset = await team.createDataset('Stock', { Item: 'text' }, { rows: [['pens']] });
const [FIRST, SECOND] = [crypto.randomUUID(), crypto.randomUUID()];

const claim = async (id = FIRST) =>
  (await call(runner, 'claim_work', { runner: id })).leases.find(
    (it) => it.workspace === workspace,
  );
const seqOf = async (stream: string) => (await call(owner, 'read_changes', { stream })).seq;

/** A link, and a way to publish to it as a runner would. */
async function linked(args = {}) {
  const { board, ids } = await createBoardOf(team, {
    Rows: { kind: 'number', dataset_id: dataset },
  });
  const link = await call(owner, 'create_share', { board, ...args });
  const lease = await claim();
  const job = lease.audiences.find((it) => it.kind === 'share' && it.boards[0] === board);
  const publish = async (content: unknown, more = {}, leaseId = lease.id) => {
    const positions = { [dataset]: await seqOf(dataset) };
    const whole = {
      board,
      version: 1,
      positions,
      isWhole: true,
      head: {},
      widgets: { [ids.Rows]: content },
    };
    return call(runner, 'publish_results', {
      lease: leaseId,
      results: { [job.id]: [{ ...whole, ...more }] },
    });
  };
  const read = () => call(visitor, 'read_share', { token: link.token });
  const shown = async () => (await read()).whole.boards[board]?.widgets[ids.Rows];
  return { board, ids, link, lease, job, publish, read, shown };
}

test('until a runner has checked in there are no links, and screens read rows; afterwards never again', async () => {
  const { board } = await createBoardOf(team, { Rows: { kind: 'number', dataset_id: dataset } });
  await expect(call(owner, 'create_share', { board })).rejects.toThrow(/Links need a runner/);
  const tv = await server.signInAnonymously();
  const { code } = await call(tv, 'check_in_screen', { secret: 'a'.repeat(32) });
  await call(owner, 'pair_screen', { workspace, code });
  const reach = async () => ({
    rows: (await tv.from('records').select()).data!.length,
    ...(await tv.from('screens').select('is_sent_results, playlist').single()).data,
  });
  const playlist = [{ board, seconds: 30 }];
  expect(await reach()).toEqual({ rows: 1, is_sent_results: false, playlist });

  await claim();
  await ageRunners(server);
  expect(await reach()).toEqual({ rows: 0, is_sent_results: true, playlist });
  await expect(call(owner, 'create_share', { board, frozen: true })).rejects.toThrow(
    /cannot be frozen/,
  );
});

describe('with a runner', () => {
  beforeEach(() =>
    server
      .sql('delete from private.leases where true; delete from private.runners where true')
      .then(() => claim())
      .then(() => {}),
  );

  test('a workspace has one runner, and a write under a lost lease is refused', async () => {
    const { publish, shown } = await linked();
    expect(await claim(SECOND)).toBeUndefined();
    await publish('first');

    await server.sql('update private.leases set ends_at = now() where true');
    await expect(publish('late')).rejects.toThrow('This lease has run out.');
    const taken = await claim(SECOND);
    expect(await claim(FIRST)).toBeUndefined();
    await expect(publish('later')).rejects.toThrow('This lease has run out.');
    await publish('second', {}, taken.id);
    expect(await shown()).toBe('second');
  });

  test('results that are older, of another question or of another workspace are turned down', async () => {
    const { publish, shown, job } = await linked();
    const { id: other } = await call(owner, 'create_workspace', { name: 'Other' });
    expect(await publish('right')).toEqual([]);
    for (const fault of [
      { positions: { [dataset]: 0 } },
      { version: 2 },
      { positions: { [other]: 1 } },
    ]) {
      expect(await publish('wrong', fault)).toEqual([job.id]);
    }

    await call(owner, 'create_board', { workspace: other, name: 'Theirs' });
    const theirs = (await call(runner, 'claim_work', { runner: FIRST })).leases.find(
      (it) => it.workspace === other,
    );
    expect(await publish('foreign', {}, theirs.id)).toEqual([job.id]);
    await expect(
      call(runner, 'read_leased_records', { lease: theirs.id, dataset }),
    ).rejects.toMatchObject({ status: 404 });
    const views = { boards: 'workspace_id', members: 'workspace_id' };
    const readEntities = (stream) =>
      call(runner, 'read_leased_entities', { lease: theirs.id, stream, views });
    await expect(readEntities(workspace)).rejects.toMatchObject({ status: 404 });
    expect(Object.keys((await readEntities(other)).whole.entities)).toEqual(['boards']);
    expect(
      await call(runner, 'read_leased_view', {
        lease: theirs.id,
        view: 'datasets',
        slice: { id: dataset },
      }),
    ).toEqual([]);
    expect(await shown()).toBe('right');
    await call(owner, 'delete_workspace', { workspace: other });
  });

  test('results are stale from the first change that they lack, or from when their time ran out', async () => {
    const { board, publish, read } = await linked();
    await publish('current');
    await call(owner, 'edit_records', { dataset, rows: [{}] });
    expect((await read()).stale).toEqual({});

    await server.sql(
      `update private.changes set logged_at = '2026-01-02T03:04Z' where stream_id = $1`,
      [dataset],
    );
    expect(Date.parse((await read()).stale[board])).toBe(Date.parse('2026-01-02T03:04Z'));
    await publish('current', { holdsUntil: Date.parse('2026-02-01T00:00Z') });
    expect(Date.parse((await read()).stale[board])).toBe(Date.parse('2026-02-01T00:00Z'));
    await publish('current');
    expect((await read()).stale).toEqual({});
  });

  test('a deleted widget and an expired link show nothing, with no runner to say so', async () => {
    const { board, ids, link, publish, read, shown } = await linked({ expires_at: '2999-01-01' });
    await publish('shown');
    await call(owner, 'edit_widgets', {
      board,
      patches: [{ id: ids.Rows, set: { deleted: true } }],
    });
    expect(await shown()).toBeUndefined();
    await server.sql('update private.shares set expires_at = now() where id = $1', [link.id]);
    expect(await read()).toEqual({ closed: 'This link has expired.' });
  });

  test('with nobody watching and nothing changing there is no work, and a visit makes some', async () => {
    const { publish, read, job } = await linked();
    await publish('current');
    await server.sql(
      `update private.audiences set watched_until = now(), used_at = case when id = '${job.id}' then now() end where true;
       update private.published_boards set moved_at = now() - interval '1 hour' where true`,
    );
    expect(await claim()).toBeUndefined();
    await read();
    expect((await claim()).audiences).toMatchObject([{ id: job.id, isWatched: true }]);
  });

  test('guesses and floods are limited by address, and a revoked link is no guess', async () => {
    const { link, read } = await linked();
    const revoked = (await linked()).link;
    await call(owner, 'revoke_share', { share: revoked.id });
    const tryToken = (token: string, headers = {}) =>
      server.client({ global: { headers } }).rpc('read_share', { token });

    for (let count = 0; count < 25; count++)
      expect((await tryToken(revoked.token)).status).toBe(200);
    const statuses = [];
    for (let count = 0; count < 25; count++) {
      const claimed = {
        'x-forwarded-for': `192.0.2.${count}`,
        'cf-connecting-ip': `192.0.2.${count}`,
      };
      statuses.push((await tryToken(`guess ${count}`, claimed)).status);
    }
    expect([statuses[18], statuses[24], (await tryToken(link.token)).status]).toEqual([
      200, 429, 429,
    ]);

    await server.sql(
      `update private.visitor_allowances set guessing_until = now(), busy_until = now() + interval '1 minute' where true`,
    );
    await expect(read()).rejects.toThrow(/Too many requests/);
  });
});
