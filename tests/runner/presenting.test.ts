import { expect, test } from 'vitest';
import { founded, rowOf } from '../support/background.ts';
import { createBoardOf } from '../support/publishing.ts';
import { AMOUNT, createSales, is, OWNER } from '../support/sales.ts';
import { call, maintain } from '../support/team.ts';

test('a screen gets results under the presenter’s view, beside its own, until they fall silent', async () => {
  const { server, team } = await founded();
  const { owner, workspace } = team;
  const ben = await team.invite('Ben');
  const { deals } = await createSales(team);
  const filtered = (name) => ({ filters: [{ dataset: deals, filter: is(OWNER, name) }] });
  const total = {
    kind: 'number',
    dataset_id: deals,
    config: { measure: { op: 'sum', column: AMOUNT } },
  };
  const { board, ids } = await createBoardOf(
    team,
    { Total: total },
    { default_view: filtered('Ana') },
  );
  const tv = await server.signInAnonymously();
  const { code } = await call(tv, 'check_in_screen', { secret: 'a'.repeat(32) });
  const { id: screen } = await call(owner, 'pair_screen', { workspace, code });
  const present = (person, args = {}) => call(person, 'present_on_screen', { screen, ...args });
  await expect(present(owner, { board })).rejects.toThrow('need a runner');

  await server.startRunner();
  const totalFrom = (read) => async () =>
    (await call(tv, read)).whole.boards[board]?.widgets[ids.Total].drawing.results.main.totals[0];
  await expect.poll(totalFrom('read_screen_results')).toBe(1000);
  await present(owner, { board, view: filtered('Bo') });
  await expect.poll(totalFrom('read_presented_results')).toBe(3800);
  await present(ben, { board });
  await present(owner);
  await expect.poll(totalFrom('read_presented_results')).toBe(4800);
  expect((await rowOf(tv, 'screens', { id: screen })).presentation.name).toBe('Ben');
  expect(await totalFrom('read_screen_results')()).toBe(1000);
  await expect(call(tv, 'read_records', { dataset: deals })).rejects.toThrow('no access');

  await server.sql(
    `update private.screens set presentation = presentation || '{"until": "2020-01-01"}' where true`,
  );
  await maintain(server);
  await expect(call(tv, 'read_presented_results')).rejects.toThrow('Nobody is presenting');
  expect(await server.sql(`select from private.audiences where kind = 'screen'`)).toHaveLength(1);
});
