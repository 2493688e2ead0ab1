import { expect, onTestFinished, test } from 'vitest';
import { setLocale } from '../../src/model/format.ts';
import { addService, founded, jobsByHand, rowOf } from '../support/background.ts';
import { startMailServer } from '../support/mail.ts';
import { createBoardOf, visitLink } from '../support/publishing.ts';
import { AMOUNT, CLOSED, createSales, OWNER, STAGE, THIS_MONTH } from '../support/sales.ts';
import { call } from '../support/team.ts';

const MONDAY = '2026-03-16T00:00Z';

async function scheduled(own?: object) {
  const { server, team } = await founded();
  const mail = await startMailServer();
  onTestFinished(mail.stop);
  const { deals, won } = await createSales(team);
  const widgets = own ?? {
    Won: ['number', { measure: won, compare: true }],
    Quota: ['progress', { measure: won, pace: true }],
    Reps: ['leaderboard', { measure: won, groupBy: OWNER, rankBy: 'percent' }],
    Weeks: ['bar', { measures: [won], groupBy: CLOSED, unit: 'week' }],
    Stages: ['table', { measures: [{ op: 'sum', column: AMOUNT }], groupBy: STAGE }],
    Largest: ['table', { columns: [OWNER, AMOUNT], sort: { column: AMOUNT, descending: true } }],
  };
  const { board } = await createBoardOf(
    team,
    Object.fromEntries(
      Object.entries(widgets).map(([title, [kind, config]], y) => [
        title,
        { kind, config, y, dataset_id: deals },
      ]),
    ),
    { default_view: { range: THIS_MONTH, filters: [] } },
  );
  const emailOf = async ({ user }) =>
    (await rowOf(team.owner, 'destinations', { user_id: user.id, kind: 'email' })).id;
  const save = (digest: object) => call(team.owner, 'save_digest', { board, digest });
  const { checkIn } = jobsByHand(server, team, { smtpUrl: mail.url });

  /** Has the runner come at `time` to a turn that was due on Monday. */
  async function comeDue(time = MONDAY) {
    const [{ turn }] = await server.sql(
      'update private.digests set due_at = $1 where true returning turn',
      [MONDAY],
    );
    await checkIn(time);
    await expect
      .poll(async () => (await server.sql('select turn from private.digests'))[0].turn)
      .toBe(turn + 1);
    await checkIn();
  }
  return { server, team, mail, deals, board, emailOf, save, comeDue };
}

test('a digest has the board’s figures in words, and a frozen link to the same', async () => {
  const { server, team, mail, deals, board, emailOf, save, comeDue } = await scheduled();
  const slack = await addService(team, 'slack');
  await save({ destinations: [await emailOf(team.owner), slack.id] });
  await comeDue();

  const { subject, body, html, link } = await mail.next('ada@example.com');
  expect(subject).toBe('Sales, Monday, March 16, 2026');
  expect(body.split('\n\n').slice(1, -3)).toEqual([
    'This month',
    'Won\n1,100 · Behind pace\n28% of 4K',
    'Quota\n1,100 · Behind pace\n███░░░░░░░ 28% of 4,000\n1.82K expected by now, heading for 2.42K',
    'Reps\n██████████ Ana: 900 · 82%\n█░░░░░░░░░ Bo: 200 · 9.1%\n░░░░░░░░░░ Cy: 0 · 0%\nEach with its % of target',
    [
      'Weeks',
      '░░░░░░░░░░ Mar 1, 2026: 0',
      '██████████ Week of Mar 2, 2026: 700',
      '██████░░░░ Week of Mar 9, 2026: 400',
      '░░░░░░░░░░ Week of Mar 16, 2026 (so far): 0\nFirst week only from Mar 1 · Current week so far',
    ].join('\n'),
    'Stages\nStage | Total Amount\nWon | 1,100\nLost | 700\nAll | 1,800',
    'Largest\nOwner | Amount\nBo | 600\nAna | 500\nAna | 400\nBo | 200\nAna | 100',
  ]);
  expect(body).toMatch(/“Deals” was updated .* before this message. “Quotas” was updated/);
  expect(body).toContain(`Stop getting this digest: https://wall.example/boards/${board}?digests`);
  expect(html).not.toMatch(/<(script|img|svg|link)/);
  await expect.poll(() => slack.received[0]?.live).toEqual([link]);

  const visitor = visitLink(server, link.split('/share/')[1]);
  await expect.poll(() => visitor.figures().Won).toBe(1100);
  await call(team.owner, 'edit_records', { dataset: deals, rows: [{ id: 1, c4: 600 }] });
  await comeDue();
  expect((await mail.next('ada@example.com')).body).toContain('Won\n1,200');
  expect(visitor.figures().Won).toBe(1100);
});

test('a recipient can stop it, a removed member gets no more, and without sharing the link is the board’s', async () => {
  const { team, mail, board, emailOf, save, comeDue } = await scheduled();
  const { owner, workspace } = team;
  const [vic, gil] = [await team.invite('Vic', 'viewer'), await team.invite('Gil')];
  const { id } = await save({ destinations: await Promise.all([owner, vic, gil].map(emailOf)) });
  await call(owner, 'allow_sharing', { workspace, allowed: false });
  await comeDue();
  for (const { email } of [owner, vic, gil])
    expect((await mail.next(email)).link).toBe(`https://wall.example/boards/${board}`);

  await call(vic, 'subscribe_to_digest', { digest: id, subscribed: false });
  await call(owner, 'remove_member', {
    member: (await rowOf(owner, 'members', { name: 'Gil' })).id,
  });
  for (let times = 0; times < 2; times++) {
    await comeDue();
    await mail.next(owner.email);
  }
  expect(mail.unread).toEqual([]);
});

test('one that is hours overdue is left out and says so', async () => {
  const { server, team, emailOf, save, comeDue } = await scheduled();
  await save({ destinations: [await emailOf(team.owner)] });
  await comeDue('2026-03-16T06:01Z');
  expect(await rowOf(team.owner, 'digests', {})).toMatchObject({
    sent_at: null,
    problem: expect.stringContaining('left out'),
  });
  expect(await server.sql('select from private.outgoing_messages')).toEqual([]);
});

test('it is due by the workspace’s clocks: once when they skip its time, and once when they repeat it', async () => {
  const { server, team, emailOf, save } = await scheduled();
  const { owner, workspace } = team;
  const { id } = await save({ destinations: [await emailOf(owner)] });
  const dueAt = async () => new Date((await rowOf(owner, 'digests', {})).due_at);
  expect([(await dueAt()).getUTCDay(), (await dueAt()).getUTCHours()]).toEqual([1, 8]);
  await call(owner, 'update_workspace', { workspace, time_zone: 'Asia/Tokyo' });
  expect([(await dueAt()).getUTCDay(), (await dueAt()).getUTCHours()]).toEqual([0, 23]);

  await call(owner, 'update_workspace', { workspace, time_zone: 'Europe/Paris' });
  async function turnsAfter(moment: string, count: number): Promise<string[]> {
    const [{ next }] = await server.sql(
      `select to_char(private.next_digest_at(digests, $1::text::timestamptz) at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI') as next
       from private.digests`,
      [`${moment}Z`],
    );
    return [next, ...(count > 1 ? await turnsAfter(next, count - 1) : [])];
  }
  expect(await turnsAfter('2026-03-20T00:00', 2)).toEqual(['2026-03-23T07:00', '2026-03-30T06:00']);
  await save({ id, days: [1, 2, 3, 4, 5, 6, 7], time: '02:30' });
  expect(await turnsAfter('2026-03-28T00:00', 3)).toEqual([
    '2026-03-28T01:30',
    '2026-03-29T01:30',
    '2026-03-30T00:30',
  ]);
  expect(await turnsAfter('2026-10-24T00:00', 3)).toEqual([
    '2026-10-24T00:30',
    '2026-10-25T01:30',
    '2026-10-26T01:30',
  ]);
  await save({ id, day_of_month: 31, time: '18:00' });
  expect(await turnsAfter('2026-01-31T18:00', 2)).toEqual(['2026-02-28T17:00', '2026-03-31T16:00']);
});

test('a pivot and a funnel are told too, in the workspace’s way of writing numbers', async () => {
  const measure = { op: 'sum', column: AMOUNT };
  const { team, mail, emailOf, save, comeDue } = await scheduled({
    Pivot: ['pivot', { measure, groupBy: OWNER, splitBy: STAGE }],
    Funnel: ['funnel', { measure, groupBy: STAGE }],
  });
  await call(team.owner, 'update_calendar', { workspace: team.workspace, locale: 'de-DE' });
  onTestFinished(() => setLocale(undefined));
  await save({ destinations: [await emailOf(team.owner)] });
  await comeDue();
  const { body } = await mail.next('ada@example.com');
  expect(body.split('\n\n').slice(2, 4)).toEqual([
    'Pivot\nOwner | Won | Lost | Total\nAna | 900 | 100 | 1.000\nBo | 200 | 600 | 800\nTotal | 1.100 | 700 | 1.800',
    'Funnel\n██████████ Won: 1.100\nLost 700, left out',
  ]);
});
