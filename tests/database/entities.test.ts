import { afterAll, expect, test } from 'vitest';
import { WORKSPACE_VIEWS } from '../../src/client/entity-streams.ts';
import { startServer } from '../support/server.ts';
import { call, foundTeam } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());
const team = await foundTeam(server);
const { owner, workspace } = team;

test('a workspace is read in one request, as its views have it, with its position', async () => {
  const viewer = await team.invite('Vera', 'viewer');
  await team.createDataset('Stock', { Item: 'text' }, { rows: [['pens']] });
  await call(owner, 'create_board', { workspace, name: 'Week' });
  const other = await call(owner, 'create_workspace', { name: 'Other' });
  await call(owner, 'create_board', { workspace: other.id, name: 'Elsewhere' });

  const asked = { stream: workspace, views: WORKSPACE_VIEWS };
  for (const person of [owner, viewer]) {
    const { whole, ...position } = await call(person, 'read_entities', asked);
    expect(await call(person, 'read_changes', { stream: workspace })).toMatchObject({
      epoch: position.epoch,
      seq: position.seq,
      topic: position.topic,
    });
    expect(Object.values(whole.entities.boards)).toMatchObject([{ name: 'Week' }]);
    for (const [view, column] of Object.entries(WORKSPACE_VIEWS)) {
      const { data } = await person.from(view).select().eq(column, workspace).throwOnError();
      expect(whole.entities[view]).toEqual(Object.fromEntries(data.map((it) => [it.id, it])));
    }
  }
});

test.each([
  [{ 'private.profiles': 'id' }, 'does not exist'],
  [{ boards: 'id = id or id' }, 'does not exist'],
])('%j names no view or column', async (views, message) => {
  await expect(call(owner, 'read_entities', { stream: workspace, views })).rejects.toThrow(message);
});
