// The access walk holds what each kind of session may do. These are the changes between kinds.
import { expect, onTestFinished, test } from 'vitest';
import { Unavailable } from '../../src/sync/errors.ts';
import { join } from '../server/helpers.ts';
import { addFactor } from '../support/authenticator.ts';
import { startServer } from '../support/server.ts';
import { call, foundTeam } from '../support/team.ts';

async function setUp() {
  const server = await startServer();
  onTestFinished(() => server.stop());
  const team = await foundTeam(server);
  return { ...team, server, dataset: await team.createDataset('Stock', { Item: 'text' }) };
}

test('an edit from a session that has not passed is put off, not refused', async () => {
  const { server, owner, dataset } = await setUp();
  const phone = await addFactor(owner);
  const laptop = await server.signIn(owner.email);
  const edit = () => call(laptop, 'edit_records', { dataset, rows: [{ c1: 'pens' }] });
  await expect(edit()).rejects.toBeInstanceOf(Unavailable);
  await phone.pass(laptop);
  expect(await edit()).toMatchObject({ ids: [1] });
});

test('requiring it cuts off those without one, for just as long as they have none', async () => {
  const { owner, workspace, invite, dataset } = await setUp();
  const ben = await invite('Ben');
  const { topic } = await call(ben, 'read_changes', { stream: dataset });
  const { heard } = await join(ben, topic, { private: true });
  const require = () => call(owner, 'require_second_factor', { workspace, required: true });
  const lacking = () => call(owner, 'read_members_without_factor', { workspace });
  const seenByBen = async () => (await ben.from('datasets').select()).data.length;

  await expect(require()).rejects.toThrow('Set up your own second factor first');
  await addFactor(owner);
  await require();
  await expect.poll(() => heard.map(({ event }) => event)).toEqual(['moved']);
  expect(await seenByBen()).toBe(0);
  await expect(call(ben, 'create_board', { workspace, name: 'b' })).rejects.toThrow(
    'This workspace requires a second factor',
  );
  expect(await call(ben, 'read_account')).toMatchObject({
    locked_workspaces: [{ id: workspace, name: 'My workspace' }],
  });
  const { data: members } = await owner.from('members').select('id').eq('name', 'Ben');
  expect(await lacking()).toEqual([members[0].id]);

  const { factorId } = await addFactor(ben);
  expect([await seenByBen(), await lacking()]).toEqual([1, []]);

  // His token still says that he passed.
  await ben.auth.mfa.unenroll({ factorId });
  expect(await seenByBen()).toBe(0);
});
