import { expect, test } from 'vitest';
import { founded, jobsByHand, rowOf } from '../support/background.ts';
import { is, watchBoard } from '../support/sales.ts';
import { call, storedRows } from '../support/team.ts';

const TICKETS = [
  ['Open', 'High', 4, '2026-03-02'],
  ['Open', 'Low', 2, '2026-03-13'],
  ['Open', 'Low', 6, '2026-03-13'],
  ['Closed', 'Low', 9, '2026-03-13'],
];

async function tracking(metric: object, tracker: object = {}) {
  const { server, team } = await founded();
  const columns = { Status: 'text', Priority: 'text', Hours: 'number', Created: 'date' };
  const dataset = await team.createDataset('Tickets', columns, { rows: TICKETS });
  const definition = {
    name: 'Open tickets',
    measure: { op: 'count' },
    filter: is('c1', 'Open'),
    ...metric,
  };
  const { id: metricId } = await call(team.owner, 'save_metric', { dataset, metric: definition });
  const { id, dataset: history } = await call(team.owner, 'track_metric', {
    dataset,
    metric: metricId,
    ...tracker,
  });
  const { checkIn } = jobsByHand(server, team);

  /** Has the runner come at `time` to a turn that was due at `dueAt`. */
  async function record(time: string, dueAt = time) {
    const [{ turn }] = await server.sql(
      'update private.trackers set due_at = $1 where true returning turn',
      [dueAt],
    );
    await checkIn(time);
    await expect
      .poll(async () => (await server.sql('select turn from private.trackers'))[0].turn)
      .toBe(turn + 1);
    return (await rowOf(team.owner, 'trackers', { id })).problem;
  }
  const rows = async () =>
    (await storedRows(server, history)).map(([, cells]) => Object.values(cells).join(' '));
  const edit = (...changed: object[]) =>
    call(team.owner, 'edit_records', { dataset, rows: changed });
  return {
    server,
    team,
    dataset,
    history,
    id,
    measure: { op: 'metric', id: metricId },
    record,
    rows,
    edit,
  };
}

test('a day is recorded as it ended, a missed one is a gap, and a number draws on that history', async () => {
  const { team, dataset, history, measure, record, rows, edit } = await tracking({});
  await record('2026-03-12T15:00Z');
  expect(await rows()).toEqual(['2026-03-12 3']);
  await edit({ id: 4, c1: 'Open' });
  await record('2026-03-13T00:00:03Z', '2026-03-13T00:00Z');
  expect(await record('2026-03-14T08:00Z', '2026-03-14T00:00Z')).toMatch(/runner was not there/);
  await edit({ c1: 'Open' });
  await record('2026-03-15T00:00Z');
  await edit({ c1: 'Open' });
  expect(await record('2026-03-16T00:00Z')).toBeNull();
  expect(await rows()).toEqual(['2026-03-12 4', '2026-03-14 5', '2026-03-15 6']);

  await edit({ id: 1, c1: 'Closed' }, { id: 2, c1: 'Closed' }, { id: 3, c1: 'Closed' });
  const sum = { op: 'sum', column: 'c2' };
  const board = await watchBoard(team, {
    Open: ['number', dataset, { measure, sparkline: true, compare: true }],
    Low: ['number', dataset, { measure, sparkline: true, compare: true, filter: is('c2', 'Low') }],
    Days: ['line', history, { measures: [sum], groupBy: 'c1' }],
    Months: ['line', history, { measures: [sum], groupBy: 'c1', unit: 'month' }],
  });
  const valuesOf = (result) => result.marks.map(({ values }) => values[0]);
  await expect
    .poll(() => board.state('Open').results?.main)
    .toMatchObject({
      totals: [3],
      comparison: { current: [3], previous: [6] },
      comparedWith: 'vs yesterday',
    });
  expect(valuesOf(board.state('Open').results.trend)).toEqual([4, null, 5, 6, 3]);
  await expect.poll(() => board.state('Months').status).toBe('ready');
  expect(valuesOf(board.state('Days').results.main)).toEqual([4, null, 5, 6]);
  expect(valuesOf(board.state('Months').results.main)).toEqual([6]);
  expect(board.state('Low').results.trend).toBeUndefined();
  expect(board.state('Low').doubt.detail).toContain('cannot follow this filter');
});

test('a metric that is redefined is not compared with what it used to measure', async () => {
  const { team, dataset, measure, record } = await tracking({});
  await record('2026-03-15T15:00Z');
  const board = await watchBoard(team, { Open: ['number', dataset, { measure, compare: true }] });
  const compared = () => board.state('Open').results?.main.comparison;
  await expect.poll(compared).toEqual({ current: [3], previous: [3] });

  await call(team.owner, 'save_metric', {
    dataset,
    metric: { id: measure.id, filter: is('c1', 'Closed') },
  });
  await expect.poll(compared).toEqual({ current: [1], previous: [null] });
});

test('by a column, an emptied group is zero, and a period’s total is that of its last day', async () => {
  const { team, history, record, rows, edit } = await tracking({}, { group_by: 'c2' });
  await record('2026-03-12T15:00Z');
  await edit({ id: 1, c1: 'Closed' }, { c1: 'Open' });
  await record('2026-03-14T00:00Z');
  expect((await rows()).slice(2)).toEqual([
    '2026-03-13 2 Low',
    '2026-03-13 1 (blank)',
    '2026-03-13 0 High',
  ]);

  const measure = { op: 'sum', column: 'c2' };
  const board = await watchBoard(team, {
    All: ['number', history, { measure }],
    Groups: ['table', history, { measures: [measure], groupBy: 'c3', order: 'label' }],
  });
  await expect.poll(() => board.state('All').results?.main.totals).toEqual([3]);
  await expect
    .poll(() => board.state('Groups').results?.main.marks.map(({ values }) => values[0]))
    .toEqual([1, 0, 2]);
});

test('averages by a column are never added up', async () => {
  const { team, history, record, rows } = await tracking(
    { measure: { op: 'mean', column: 'c3' } },
    { group_by: 'c2' },
  );
  await record('2026-03-12T15:00Z');
  expect(await rows()).toEqual(['2026-03-12 4 High', '2026-03-12 4 Low']);
  const board = await watchBoard(team, {
    All: ['number', history, { measure: { op: 'sum', column: 'c2' } }],
  });
  await expect.poll(() => board.state('All').results?.main.totals).toEqual([null]);
});

test('“today” is recorded before it rolls over, and late data leaves a gap', async () => {
  const { server, team, dataset, record, rows } = await tracking({
    range: { kind: 'this', unit: 'day' },
  });
  await record('2026-03-13T15:00Z');
  await record('2026-03-14T00:00:04Z', '2026-03-14T00:00Z');
  await record('2026-03-15T00:00:04Z', '2026-03-15T00:00Z');
  expect(await rows()).toEqual(['2026-03-13 2', '2026-03-14 0']);

  await server.sql(`update private.datasets set updated_at = '2026-03-14' where id = $1`, [
    dataset,
  ]);
  await call(team.owner, 'update_dataset', { dataset, patch: { cadence_seconds: 3600 } });
  expect(await record('2026-03-16T00:00Z')).toMatch(/^“Tickets” was late/);
  expect(await rows()).toHaveLength(2);
});

test('the hour that clocks repeat is two rows', async () => {
  const { team, record, rows } = await tracking({}, { every: 'hour' });
  await call(team.owner, 'update_workspace', {
    workspace: team.workspace,
    time_zone: 'Europe/Paris',
  });
  for (const time of ['00:30', '01:00', '02:00']) await record(`2026-10-25T${time}Z`);
  expect(await rows()).toEqual(['2026-10-25T00:00:00.000Z 3', '2026-10-25T01:00:00.000Z 3']);
});

test('periods end by the workspace’s clocks, through both of their changes', async () => {
  const { server } = await founded();
  const cases = [
    ['day', 'Europe/Paris', '2026-03-28T23:00', '2026-03-29T22:00'],
    ['day', 'Europe/Paris', '2026-10-24T22:00', '2026-10-25T23:00'],
    ['hour', 'Europe/Paris', '2026-03-29T00:00', '2026-03-29T01:00'],
    ['hour', 'Europe/Paris', '2026-10-25T00:00', '2026-10-25T01:00'],
    ['hour', 'Europe/Paris', '2026-10-25T01:00', '2026-10-25T02:00'],
    ['hour', 'Asia/Kolkata', '2026-03-02T10:00', '2026-03-02T10:30'],
    ['week', 'Europe/Paris', '2026-03-22T23:00', '2026-03-29T22:00'],
    ['day', 'America/Santiago', '2026-09-05T12:00', '2026-09-06T04:00'],
  ];
  for (const [every, timeZone, moment, expected] of cases) {
    const [{ end }] = await server.sql(
      `select to_char(private.period_end($1, $2::text::jsonb, $3::text::timestamptz) at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI') as end`,
      [every, JSON.stringify({ timeZone, weekStart: 1 }), `${moment}Z`],
    );
    expect([every, moment, end]).toEqual([every, moment, expected]);
  }
});

test('stopping, or deleting either end, keeps what was recorded and leaves the metric sound', async () => {
  const { team, dataset, history, id, measure, record, rows } = await tracking({});
  const { owner } = team;
  const metric = async () => (await rowOf(owner, 'datasets', { id: dataset })).metrics[0];
  const track = () => call(owner, 'track_metric', { dataset, metric: measure.id });
  await record('2026-03-12T15:00Z');
  await expect(track()).rejects.toThrow('tracked that way already');
  await call(owner, 'save_metric', { dataset, metric: { id: measure.id, name: 'Backlog' } });
  expect((await metric()).history).toEqual({ dataset: history, every: 'day', isGrouped: false });

  await call(owner, 'stop_tracking', { dataset, tracker: id });
  expect([(await metric()).history, await rows()]).toEqual([undefined, ['2026-03-12 3']]);
  await call(owner, 'delete_dataset', { dataset: (await track()).dataset });
  expect((await metric()).history).toBeUndefined();
  await track();
  await call(owner, 'delete_metric', { dataset, metric: measure.id });
  expect([await metric(), (await owner.from('trackers').select()).data]).toEqual([undefined, []]);
});
