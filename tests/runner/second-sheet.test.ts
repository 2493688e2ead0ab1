import { afterAll, expect, test } from 'vitest';
import { createBoardOf, visitLink } from '../support/publishing.ts';
import { createSales, is, OWNER, REGION } from '../support/sales.ts';
import { startServer } from '../support/server.ts';
import { call, foundTeam } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());
const team = await foundTeam(server);
const range = { kind: 'between', from: '2026-03-01', to: '2026-03-31' };

test('a screen with no runner may read the datasets that its numbers need, and only while they do', async () => {
  const { deals, quotas, won, saveMetric } = await createSales(team);
  const { board } = await createBoardOf(team, {
    Won: { kind: 'number', dataset_id: deals, config: { measure: won } },
  });
  const tv = await server.signInAnonymously();
  const { code } = await call(tv, 'check_in_screen', { secret: crypto.randomUUID() });
  const { id: screen } = await call(team.owner, 'pair_screen', { workspace: team.workspace, code });
  await call(team.owner, 'update_screen', { screen, playlist: [{ board, seconds: 60 }] });
  const readable = async () =>
    (await tv.from('datasets').select('name').order('name')).data!.map(({ name }) => name);
  expect(await readable()).toEqual(['Deals', 'Quotas']);

  await saveMetric({ id: won.id, target: null });
  expect(await readable()).toEqual(['Deals']);
  const lookup = { dataset: quotas, column: 'c4', on: [[OWNER, 'c1']] };
  await call(team.owner, 'change_columns', {
    dataset: deals,
    changes: [{ name: 'Quota', type: 'number', lookup }],
  });
  expect(await readable()).toEqual(['Deals', 'Quotas']);
});

test('a link gets its own part of the targets, live, and nothing of how they are made', async () => {
  await server.startRunner();
  const { deals, quotas, won } = await createSales(team);
  const { board } = await createBoardOf(
    team,
    { Reps: { kind: 'table', dataset_id: deals, config: { measures: [won], groupBy: OWNER } } },
    { default_view: { range } },
  );
  const view = { filters: [{ dataset: deals, filter: is(REGION, 'South') }] };
  const link = visitLink(server, (await call(team.owner, 'create_share', { board, view })).token);
  const targets = () =>
    link
      .widgets()
      .Reps?.drawing?.results.main.marks.map(({ key, standing }) => [key, standing.target]);
  await expect.poll(targets).toEqual([
    ['Bo', 2200],
    ['Cy', 700],
  ]);
  expect(JSON.stringify(link.widgets())).not.toMatch(/Ana|South|Stage|Amount|Quota|1100|"filter"/);

  await call(team.owner, 'edit_records', { dataset: quotas, rows: [{ id: 3, c4: 900 }] });
  await expect.poll(targets).toEqual([
    ['Bo', 2200],
    ['Cy', 900],
  ]);
  expect(await link.isStale()).toBe(false);

  await call(team.owner, 'update_dataset', { dataset: quotas, patch: { cadence_seconds: 1 } });
  await expect.poll(() => link.widgets().Reps.late?.text).toMatch(/^no update for/);
});
