// Interleavings that PGlite, with its one connection, cannot have.
import postgres from 'postgres';
import { afterAll, expect, test } from 'vitest';
import { startServer, type SignedIn } from '../support/server.ts';
import { call, foundTeam, maintainOnce } from '../support/team.ts';

const server = await startServer();
const team = await foundTeam(server);
const rival = postgres(server.env.DATABASE_URL!, { max: 1 });
afterAll(() => rival.end().then(() => server.stop()));

/** Runs `before` in a transaction, and `after` in the same one once `request` is waiting for it. */
async function overtake(request: () => Promise<unknown>, before: string, after = 'select') {
  await rival.unsafe(`begin; ${before}`);
  const outcome = request().catch((error: unknown) => error);
  const waiting = `select from pg_stat_activity
    where datname = current_database() and wait_event_type = 'Lock'`;
  await expect.poll(() => server.sql(waiting)).toHaveLength(1);
  await rival.unsafe(`${after}; commit`);
  return outcome;
}

test('clean-up that is ended while it waits for a lock keeps what it had done', async () => {
  const dataset = await team.createDataset('Gone', { n: 'number' }, { rows: [[1]] });
  await call(team.owner, 'delete_dataset', { dataset });
  const report = await overtake(
    () => maintainOnce(server),
    'lock private.invitations',
    `select pg_cancel_backend(pid) from pg_stat_activity
     where datname = current_database() and wait_event_type = 'Lock'`,
  );
  expect(report).toMatchObject({ failures: [expect.stringContaining('prune_invitations')] });
  expect(await server.sql('select from private.record_versions')).toEqual([]);
});

const memberOf = async ({ user }: SignedIn): Promise<string> =>
  (await team.owner.from('members').select('id').eq('user_id', user.id).single()).data!.id;

test('a workspace is not handed to someone who is just leaving', async () => {
  const member = await memberOf(await team.invite('Grace'));
  const outcome = await overtake(
    () => call(team.owner, 'hand_over_workspace', { member }),
    `select private.lock_member('${member}'); delete from private.members where id = '${member}'`,
  );
  expect(outcome).toMatchObject({ status: 404 });
  expect((await team.owner.from('members').select('role')).data).toEqual([{ role: 'owner' }]);
});

test('a change of name does not bring back a member who is just being removed', async () => {
  const linus = await team.invite('Linus');
  const member = await memberOf(linus);
  await overtake(
    () => linus.auth.updateUser({ data: { name: 'Lin' } }),
    `delete from private.members where id = '${member}'`,
  );
  const { changes } = await call(team.owner, 'read_changes', { stream: team.workspace, after: 0 });
  const ofMembers = changes.filter(({ entities }) => entities.members);
  expect(ofMembers.at(-1).entities).toEqual({ members: { [member]: null } });
});

test('deleting a workspace waits for a write rather than deadlock with it', async () => {
  const dataset = await team.createDataset('Busy', { n: 'number' });
  const outcome = await overtake(
    () => call(team.owner, 'delete_workspace', { workspace: team.workspace }),
    `select private.lock_dataset('${dataset}')`,
    `select private.publish_dataset('${dataset}')`,
  );
  expect(outcome).toEqual({});
});
