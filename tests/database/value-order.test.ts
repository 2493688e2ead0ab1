import { expect, test } from 'vitest';
import { founded } from '../support/background.ts';
import { createBoardOf, visitLink } from '../support/publishing.ts';
import { call, importRows } from '../support/team.ts';

async function ticketed() {
  const { server, team } = await founded();
  const rows = [['Later'], ['Later'], ['Now']];
  const dataset = await team.createDataset('Tickets', { When: 'text' }, { rows });
  const change = (it) =>
    call(team.owner, 'change_columns', { dataset, changes: [{ id: 'c1', ...it }] });
  const stored = async () =>
    (await team.owner.from('datasets').select().eq('id', dataset).single()).data.columns[0].values;
  return { server, team, dataset, change, stored };
}
const VALUES = [
  { value: 'Now', colour: 'red' },
  { value: 'SECRET', colour: 'green' },
  { value: 'Later' },
];

test('a column’s order outlasts a rename and the next file, and what is wrong with one is named', async () => {
  const { team, dataset, change, stored } = await ticketed();
  await change({ values: VALUES });
  await change({ name: 'Urgency' });
  await importRows(team.owner, dataset, 'replace', [['Now']]);
  expect(await stored()).toEqual(VALUES);

  for (const [values, problem] of [
    [['Now'], 'must be listed once'],
    [[{ value: 'Now' }, { value: 'Now' }], 'must be listed once'],
    [[{ value: 'Now', colour: 'url(x)' }], 'blue, orange'],
    [Array.from({ length: 101 }, (_, it) => ({ value: `${it}` })), 'at most 100'],
  ])
    await expect(change({ values })).rejects.toThrow(problem);
  await change({ values: null });
  expect(await stored()).toBeUndefined();
});

test('a link follows the order at once, and is told no value that it does not draw', async () => {
  const { server, team, dataset, change } = await ticketed();
  await server.startRunner();
  const on = { dataset_id: dataset, config: { groupBy: 'c1' } };
  const { board } = await createBoardOf(team, {
    Bar: { kind: 'bar', ...on },
    Ring: { kind: 'donut', ...on },
  });
  const visitor = visitLink(server, (await call(team.owner, 'create_share', { board })).token);
  const keys = () => visitor.widgets().Bar?.drawing.results.main.marks.map(({ key }) => key);
  await expect.poll(keys).toEqual(['Later', 'Now']);
  await change({ values: VALUES });
  await expect.poll(keys).toEqual(['Now', 'Later']);
  expect(visitor.widgets().Ring.drawing.results.palette.slots).toContainEqual(['Now', 8]);
  expect(JSON.stringify([visitor.widgets(), visitor.messages])).not.toContain('SECRET');
});
