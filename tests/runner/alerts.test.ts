import { expect, test } from 'vitest';
import { restoreSteps } from '../../src/sync/import-steps.ts';
import { runImport } from '../../src/sync/run-import.ts';
import { supabaseTransport } from '../../src/sync/supabase-transport.ts';
import { addService, founded, inboxOf, jobsByHand, rowOf } from '../support/background.ts';
import { ageRunners, createBoardOf } from '../support/publishing.ts';
import { createSales, is, OWNER, THIS_MONTH } from '../support/sales.ts';
import { call, importRows } from '../support/team.ts';
import { LOOPBACK } from '../support/web.ts';

const TOTAL = { op: 'sum', column: 'c2' };

async function watching(rows: unknown[][] = [], options = {}) {
  const { server, team } = await founded(options);
  const hook = await addService(team);
  const dataset = await team.createDataset(
    'Tickets',
    { Team: 'text', Hours: 'number', Day: 'date' },
    { rows },
  );
  async function addAlert(fields: object, on = dataset) {
    const alert = { name: 'Backlog', destinations: [hook.id], ...fields };
    const { id } = await call(team.owner, 'save_alert', { dataset: on, alert });
    const row = () => rowOf(team.owner, 'alerts', { id });
    const history = async () =>
      (await team.owner.from('alert_events').select().eq('alert_id', id).order('id')).data.map(
        ({ type, silence }) => [type, silence].filter(Boolean).join(' '),
      );
    return { id, row, history, status: async () => (await row()).status };
  }
  const edit = (...changed: object[]) =>
    call(team.owner, 'edit_records', { dataset, rows: changed });
  async function undoLastImport() {
    const { data } = await team.owner
      .from('imports')
      .select()
      .eq('dataset_id', dataset)
      .order('started_at');
    await runImport(restoreSteps(supabaseTransport(team.owner), dataset, data.at(-1).id), {});
  }
  return { server, team, hook, dataset, addAlert, edit, undoLastImport };
}

test('a limit is strict, fires once with a signed message, recovers and re-arms', async () => {
  const { server, hook, dataset, addAlert, edit } = await watching([['Ops', 100]]);
  await server.startRunner(LOOPBACK);
  const alert = await addAlert({ measure: TOTAL, above: 100 });
  await expect.poll(alert.status).toBe('ok');

  await edit({ id: 1, c2: 100.01 });
  await expect.poll(hook.types).toEqual(['alert.fired']);
  expect(hook.received[0].event.data).toMatchObject({
    value: 100.01,
    limit: 100,
    alert: { id: alert.id, name: 'Backlog' },
    text: 'Total Hours is 100.01, above the limit of 100.',
    age: expect.stringMatching(/^“Tickets” was updated .* UTC, just before this message.$/),
    link: `${server.url}/datasets/${dataset}?alerts`,
  });
  await edit({ id: 1, c2: 500 });
  await edit({ id: 1, c2: 90 });
  await expect.poll(alert.status).toBe('ok');
  await edit({ id: 1, c2: 101 });
  const all = ['alert.fired', 'alert.recovered', 'alert.fired'];
  await expect.poll(hook.types).toEqual(all);
  expect(hook.texts()[1]).toBe('Total Hours is 90, not above the limit of 100.');
  expect(await alert.history()).toEqual(all);
});

test('each group has its own state, and one with no rows today is below the limit', async () => {
  const rows = [
    ['Ops', 1, '2126-03-01'],
    ['Web', 1, '2126-03-01'],
    ['Web', 1, '2126-03-02'],
    ['App', 1, '2126-03-01'],
  ];
  const { server, team, hook, addAlert, edit } = await watching(rows);
  const alert = await addAlert({ below: 1, groupBy: 'c1', range: { kind: 'this', unit: 'day' } });
  const { checkIn } = jobsByHand(server, team);
  await checkIn('2126-03-01T23:00Z');
  await expect.poll(alert.status).toBe('ok');

  // Only the clock moves.
  await checkIn('2126-03-01T23:59:59Z');
  await expect
    .poll(hook.texts)
    .toEqual([
      'App: Count (today) is 0, below the limit of 1.\nOps: Count (today) is 0, below the limit of 1.',
    ]);
  await edit({ c1: 'Ops', c3: '2126-03-02' });
  await expect.poll(hook.types).toEqual(['alert.fired', 'alert.recovered']);
  expect(hook.received[1].event.data.groups).toEqual([
    { group: 'Ops', value: 1, below: 1, limit: 1 },
  ]);
  expect(await alert.row()).toMatchObject({ status: 'firing', summary: 'App' });
});

test('an alert on a metric keeps to the metric’s dates, and names its own filter', async () => {
  const { server, team, hook, addAlert } = await watching();
  const { deals, saveMetric } = await createSales(team);
  const measure = await saveMetric({
    name: 'Month',
    measure: { op: 'sum', column: 'c4' },
    range: THIS_MONTH,
  });
  await addAlert({ measure, above: 700, filter: is(OWNER, 'Bo') }, deals);
  await jobsByHand(server, team).checkIn('2026-03-16T12:00Z');
  await expect
    .poll(hook.texts)
    .toEqual(['Month (Owner is Bo, this month) is 800, above the limit of 700.']);
});

test('an alert follows its widget’s goal, and outlives its board', async () => {
  const { server, team, hook, dataset, addAlert, edit } = await watching([['Ops', 100]]);
  const { board } = await createBoardOf(team, {
    Hours: { kind: 'progress', dataset_id: dataset, config: { measure: TOTAL, goal: 200 } },
  });
  const { id: widget } = await rowOf(team.owner, 'widgets', { board_id: board });
  const alert = await addAlert({ when: 'reached', measure: TOTAL, goal: 200, widget });
  await call(team.owner, 'edit_widgets', {
    board,
    patches: [{ id: widget, set: { config: { goal: 900 } } }],
  });
  await edit({ id: 1, c2: 300 });
  await server.startRunner(LOOPBACK);
  await expect.poll(alert.status).toBe('ok');

  await call(team.owner, 'delete_board', { board });
  await edit({ id: 1, c2: 900 });
  await expect.poll(hook.texts).toEqual(['Total Hours is 900 of 900: goal reached.']);
  expect(hook.received[0].event.data.link).toBe(`${server.url}/datasets/${dataset}?alerts`);
});

test('a new column does not make old rows arrive again', async () => {
  const { server, team, hook, dataset, addAlert } = await watching([['Ops', 1]]);
  const alert = await addAlert({ when: 'row' });
  const { checkIn } = jobsByHand(server, team);
  await checkIn();
  await expect.poll(alert.status).toBe('ok');

  const rows = [
    ['Ops', 1, null, 'a'],
    ['Web', 2, null, 'b'],
  ];
  await importRows(team.owner, dataset, 'replace', rows, {
    columns: [{ name: 'Note', type: 'text' }],
  });
  await expect.poll(hook.texts).toEqual(['Team: Web · Hours: 2 · Note: b']);
});

test('falling behind pace needs no write, and a goal that is reached is celebrated on the wall', async () => {
  const { server, team, hook, addAlert } = await watching();
  const { owner, workspace } = team;
  const { deals, won } = await createSales(team);
  const tv = await server.signInAnonymously();
  const { code } = await call(tv, 'check_in_screen', { secret: 'a'.repeat(32) });
  await call(owner, 'pair_screen', { workspace, code });
  const wall = await call(owner, 'save_destination', {
    workspace,
    destination: { name: 'Wall', kind: 'wall' },
  });

  const question = { measure: won, range: THIS_MONTH, groupBy: OWNER };
  const behind = await addAlert({ ...question, when: 'behind', filter: is(OWNER, 'Ana') }, deals);
  await addAlert(
    { ...question, name: 'Quota made', when: 'reached', destinations: [wall.id] },
    deals,
  );
  const { checkIn } = jobsByHand(server, team);
  // Ana has 900 of 1,100, which is 18 of March's 22 working days.
  await checkIn('2026-03-25T00:00Z');
  await expect.poll(behind.status).toBe('ok');
  await checkIn('2026-03-27T00:00Z');
  await expect
    .poll(hook.texts)
    .toEqual([
      'Ana: Won (Owner is Ana, this month) is 900 of 1,100: behind pace, with 950 expected by now.',
    ]);

  await call(owner, 'edit_records', { dataset: deals, rows: [{ id: 1, c4: 700 }] });
  await expect
    .poll(async () => (await rowOf(tv, 'screens', {})).notice)
    .toMatchObject({
      title: 'Quota made',
      text: 'Ana: Won (this month) is 1,100 of 1,100: goal reached.',
      isCelebration: true,
    });
});

test('rows that come to meet a condition are told once: not again by a replace, a restore or a restart', async () => {
  const first = [
    ['Ops', 1],
    ['Web', 9],
  ];
  const { server, team, hook, dataset, addAlert, edit, undoLastImport } = await watching(first);
  const alert = await addAlert({ when: 'row', filter: { column: 'c2', op: 'gt', value: 5 } });
  await edit({ c1: 'Early', c2: 6 });
  const runner = await server.startRunner(LOOPBACK);
  await expect.poll(hook.texts).toEqual(['Team: Early · Hours: 6']);
  await edit({ id: 1, c2: 7 }, { id: 2, c1: 'Website' });
  await expect.poll(() => hook.texts()[1]).toBe('Team: Ops · Hours: 7');

  const many = Array.from({ length: 12_000 }, (_, index) => [`Team ${index}`, index % 12]);
  await importRows(team.owner, dataset, 'replace', [['Ops', 7], ['Website', 9], ...many]);
  await expect.poll(() => hook.received[2]?.event.data.count).toBe(6000);
  expect(hook.texts()[2]).toMatch(
    /^6,000 rows arrived.\nTeam: Team 6 · Hours: 6\n[^]*And 5,990 more.$/,
  );

  await undoLastImport();
  const known = async () => (await server.sql('select from private.alert_rows')).length;
  await expect.poll(known).toBe(3);
  runner.child.kill('SIGKILL');
  await runner.ended;
  await edit({ c1: 'Meanwhile', c2: 8 });
  await ageRunners(server);
  await server.startRunner(LOOPBACK);
  await expect
    .poll(() => hook.texts().slice(3), { timeout: 30_000 })
    .toEqual(['Team: Meanwhile · Hours: 8']);
  expect(await alert.history()).toHaveLength(4);
});

test('a restore that crosses a limit is in the history, and in no message', async () => {
  const { server, team, hook, dataset, addAlert, edit, undoLastImport } = await watching([
    ['Ops', 1],
  ]);
  await server.startRunner(LOOPBACK);
  const alert = await addAlert({ above: 2 });
  await importRows(team.owner, dataset, 'append', [
    ['Ops', 1],
    ['Ops', 1],
  ]);
  await expect.poll(alert.status).toBe('firing');
  await undoLastImport();
  await expect.poll(alert.history).toEqual(['alert.fired', 'alert.recovered restored']);
  await edit({}, {}, {});
  await expect.poll(hook.types).toEqual(['alert.fired', 'alert.fired']);
});

test('a wait, a snooze and a new limit each keep the state, and repeat nothing', async () => {
  const { server, team, hook, dataset, addAlert } = await watching([['Ops', 5]]);
  const start = Date.now();
  const snoozed_until = new Date(start + 7_200_000).toISOString();
  const alert = await addAlert({ measure: TOTAL, above: 1, for_seconds: 600, snoozed_until });
  const { checkIn } = jobsByHand(server, team);
  await checkIn();
  await expect.poll(alert.status).toBe('waiting');
  await checkIn(start + 700_000);
  await expect.poll(alert.history).toEqual(['alert.fired snoozed']);

  const change = (fields: object) =>
    call(team.owner, 'save_alert', { dataset, alert: { id: alert.id, ...fields } });
  await change({ above: 2 });
  await change({ snoozed_until: null });
  await expect.poll(hook.texts).toEqual(['Total Hours is 5, above the limit of 2.']);
  await change({ above: 9, for_seconds: null });
  await expect.poll(hook.types).toEqual(['alert.fired', 'alert.recovered']);
});

test('no data and a deleted column are each told for what they are', async () => {
  const { server, team, hook, dataset, addAlert, edit } = await watching([['Ops', 5]]);
  const alert = await addAlert({ measure: TOTAL, below: 1 });
  const { checkIn } = jobsByHand(server, team);
  await checkIn();
  await edit({ id: 1, c2: null });
  await expect.poll(alert.status).toBe('no-data');
  await checkIn(Date.now() + 61_000);
  await expect.poll(hook.texts).toEqual(['Total Hours has no data.']);

  await call(team.owner, 'change_columns', { dataset, changes: [{ id: 'c2', removed: true }] });
  await expect.poll(alert.status).toBe('broken');
  await checkIn(Date.now() + 130_000);
  await expect.poll(hook.types).toEqual(['alert.no_data', 'alert.broken']);
});

test('a late part is named, and recovers with its next delivery', async () => {
  const { server, team, hook, dataset, addAlert } = await watching();
  const deliver = (part: string) =>
    importRows(team.owner, dataset, 'append', [[part, 1]], { part_column: 'Team' });
  await deliver('Lyon');
  await call(team.owner, 'update_dataset', { dataset, patch: { cadence_seconds: 3600 } });
  const alert = await addAlert({ when: 'late' });
  const { checkIn } = jobsByHand(server, team);
  await checkIn();
  await expect.poll(alert.status).toBe('ok');
  await checkIn(Date.now() + 7_230_000);
  await expect
    .poll(hook.texts)
    .toEqual(['Lyon in “Tickets” has had no update for 2 h, and one is expected every 1 h.']);
  await call(team.owner, 'pause_part', { dataset, part: 'Lyon' });
  await expect.poll(hook.types).toEqual(['alert.fired', 'alert.recovered']);
});

test('a message that was cut off by kill -9 is sent by the second runner, under the same id', async () => {
  const { server, hook, addAlert, edit } = await watching();
  const first = await server.startRunner(LOOPBACK);
  const alert = await addAlert({ above: 0 });
  await expect.poll(alert.status).toBe('ok');
  await server.startRunner(LOOPBACK);

  hook.trouble = () => void first.child.kill('SIGKILL');
  await edit({});
  await first.ended;
  hook.trouble = undefined;
  await expect.poll(hook.types, { timeout: 45_000 }).toEqual(['alert.fired']);
  await edit({});
  await call(await server.signIn('ada@example.com'), 'test_destination', { destination: hook.id });
  await expect.poll(hook.types).toEqual(['alert.fired', 'test']);
  expect(hook.requests[0].headers['webhook-id']).toBe(hook.received[0].id);
  expect(await alert.history()).toEqual(['alert.fired']);
});

test('with no destination named it goes to its maker’s inbox, which only they can read and clear', async () => {
  const { server, team, addAlert } = await watching([['Ops', 1]]);
  const ben = await team.invite('Ben');
  await addAlert({ above: 0, destinations: undefined });
  await jobsByHand(server, team).checkIn();
  await expect.poll(() => inboxOf(team.owner)).toMatchObject([{ title: 'Alert: Backlog' }]);
  expect(await inboxOf(ben)).toEqual([]);
  await call(ben, 'mark_inbox_read', { workspace: team.workspace, up_to: 1e9 });
  expect(await rowOf(team.owner, 'inbox_messages', {})).toMatchObject({ is_read: false });
});

test('a runner that is short of memory lets go of quiet alerts, and takes them up at the next write', async () => {
  const { server, team, hook, addAlert, edit } = await watching();
  await addAlert({ above: 0 });
  const { checkIn } = jobsByHand(server, team);
  await expect.poll(() => checkIn(undefined, true)).toBeUndefined();
  await edit({});
  expect(await checkIn(undefined, true)).toMatchObject({ alerts: true });
  await expect.poll(hook.types).toEqual(['alert.fired']);
});

test('a backup that is restored sends nothing that was waiting in it', async () => {
  const { server, team, hook, addAlert } = await watching([['Ops', 1]]);
  const alert = await addAlert({ above: 0 });
  hook.trouble = () => ({ status: 503 });
  const runner = await server.startRunner(LOOPBACK);
  await expect.poll(alert.status).toBe('firing');
  runner.child.kill('SIGKILL');
  await runner.ended;
  hook.trouble = undefined;

  const file = `${server.dataDir}/backup.tar.gz`;
  expect(await server.cli(['backup', file])).toMatchObject({ code: 0 });
  expect(await server.cli(['restore', file, '--force'])).toMatchObject({ code: 0 });
  await server.startRunner(LOOPBACK);
  await call(team.owner, 'test_destination', { destination: hook.id });
  await expect.poll(hook.types).toEqual(['test']);
  expect(await server.sql('select from private.outgoing_messages where not is_test')).toEqual([]);
});

test.each([
  [{}, 'needs a limit'],
  [{ above: '5' }, '"above" must be a number'],
  [{ above: 1, below: 2 }, 'would always fire'],
  [{ above: 1, for_seconds: -1 }, 'from no time at all to a week'],
  [{ above: 1, quiet: { from: '22:00' } }, 'Quiet hours need two different times'],
  [{ above: 1, measure: { op: 'sum', column: 'c1' } }, 'must be number'],
  [{ above: 1, measure: { op: 'metric', id: 'gone' } }, 'That metric was deleted'],
  [{ above: 1, filter: is('c9', 1) }, 'has no column "c9"'],
  [{ above: 1, destinations: [crypto.randomUUID()] }, 'not in this workspace'],
  [{ above: 1, id: crypto.randomUUID() }, 'has been deleted'],
])('%j is refused', async (fields, message) => {
  const { addAlert } = await watching();
  await expect(addAlert(fields)).rejects.toThrow(message);
});
