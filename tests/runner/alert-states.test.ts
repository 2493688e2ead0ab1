import { expect, test } from 'vitest';
import { compareRows } from '../../src/runner/alerts/arrivals.ts';
import { check } from '../../src/runner/alerts/check.ts';
import { silenceOf } from '../../src/runner/alerts/silence.ts';

const START = Date.parse('2026-03-02T12:00Z');

/** Plays `[second, seen]` pairs, looking whenever a check asks to. Gives what was told, and when. */
function play(alert, steps, until = 86_400) {
  const told: string[] = [];
  const statuses: string[] = [];
  let [state, dueAt, look] = [null, Infinity, {}];
  function lookAt(now: number, more = {}) {
    const outcome = check({ snoozed_until: null, ...alert }, state, {
      ...look,
      ...more,
      now,
      timeZone: 'UTC',
    });
    [state, dueAt] = [JSON.parse(JSON.stringify(outcome.state)), outcome.dueAt];
    if (outcome.status !== statuses.at(-1)) statuses.push(outcome.status);
    for (const { type, count } of outcome.news)
      told.push(
        `${(now - START) / 1000} ${type.slice('alert.'.length)}${count > 1 ? ` ×${count}` : ''}`,
      );
  }
  for (const [second, seen, more] of [...steps, [until]]) {
    const now = START + second * 1000;
    while (dueAt <= now) lookAt(dueAt);
    if (!seen) break;
    const groups = Object.entries(typeof seen === 'string' ? { '': seen } : seen);
    const findings = new Map(groups.map(([label, it]) => [label, { seen: it, label, text: '' }]));
    look = { reading: seen === 'broken' ? { problem: 'Gone' } : { findings } };
    lookAt(now, more);
  }
  return { told, statuses };
}

const ABOVE = { when: 'limit', above: 1 };
const flipping = (count: number, seconds: number) =>
  Array.from({ length: count }, (_, index) => [index * seconds, index % 2 ? 'ok' : 'met']);

test('it fires once, says when it recovers, and re-arms', () => {
  const steps = [
    [0, 'ok'],
    [10, 'met'],
    [20, 'met'],
    [100, 'ok'],
    [9000, 'met'],
    [9100, 'ok'],
  ];
  expect(play({ rule: ABOVE }, steps).told).toEqual([
    '10 fired',
    '102 recovered',
    '9000 fired',
    '9102 recovered',
  ]);
});

test('a value that hovers at the limit does not flap, quickly or slowly', () => {
  expect(play({ rule: ABOVE }, flipping(200, 1)).told).toEqual(['0 fired', '201 recovered']);
  expect(play({ rule: ABOVE }, flipping(200, 60)).told).toEqual([
    '0 fired',
    '62 recovered',
    '120 fired',
    '190 recovered',
    '240 fired',
    '12240 recovered',
  ]);
});

test('a wait starts again whenever the condition lapses', () => {
  const steps = [
    [0, 'met'],
    [50, 'ok'],
    [55, 'met'],
  ];
  expect(play({ rule: { ...ABOVE, for_seconds: 60 } }, steps)).toEqual({
    told: ['115 fired'],
    statuses: ['waiting', 'ok', 'waiting', 'firing'],
  });
});

test('no data is a state of its own, told after a grace and only where it matters', () => {
  const steps = [
    [0, 'ok'],
    [10, 'empty'],
    [30, 'ok'],
    [100, 'empty'],
    [500, 'ok'],
  ];
  expect(play({ rule: ABOVE }, steps)).toEqual({
    told: [],
    statuses: ['ok', 'no-data', 'ok', 'no-data', 'ok'],
  });
  expect(play({ rule: { when: 'limit', below: 1 } }, steps).told).toEqual([
    '160 no_data',
    '500 recovered',
  ]);
  const whileFiring = [
    [0, 'met'],
    [10, 'empty'],
    [20, 'met'],
    [100, 'empty'],
    [9000, 'met'],
  ];
  expect(play({ rule: ABOVE }, whileFiring).told).toEqual(['0 fired', '160 no_data', '9000 fired']);
});

test('groups fire and recover apart, and those that change together share a message', () => {
  const steps = [
    [0, { a: 'met', b: 'met', c: 'ok' }],
    [10, { a: 'met', c: 'met' }],
  ];
  expect(play({ rule: ABOVE }, steps).told).toEqual(['0 fired ×2', '10 fired', '12 recovered']);
});

test('quiet hours and a snooze hold back what still matters when they end, and drop the rest', () => {
  const quiet = { rule: { ...ABOVE, quiet: { from: '11:00', to: '13:00' } } };
  const snoozed = { rule: ABOVE, snoozed_until: '2026-03-02T13:00Z' };
  for (const alert of [quiet, snoozed]) {
    expect(play(alert, [[0, 'met']])).toEqual({ told: ['3600 fired'], statuses: ['firing'] });
    expect(
      play(alert, [
        [0, 'met'],
        [100, 'ok'],
      ]).told,
    ).toEqual([]);
  }
});

test('a goal that is reached re-arms with no word of recovery', () => {
  const steps = [
    [0, 'met'],
    [100, 'ok'],
    [9000, 'met'],
  ];
  expect(play({ rule: { when: 'reached' } }, steps).told).toEqual(['0 fired', '9000 fired']);
});

test('a broken alert says so once, and repeats nothing when it is mended', () => {
  const steps = [
    [0, 'met'],
    [10, 'broken'],
    [20, 'met'],
    [100, 'broken'],
    [500, 'met'],
  ];
  expect(play({ rule: ABOVE }, steps).told).toEqual(['0 fired', '160 broken', '560 mended']);
});

test('a restore changes the state and tells nobody, and what follows it is told', () => {
  const steps = [
    [0, 'met'],
    [10, 'ok', { restoredAt: 'a' }],
    [20, 'met', { restoredAt: 'a' }],
  ];
  expect(play({ rule: ABOVE }, steps)).toEqual({
    told: ['0 fired', '20 fired'],
    statuses: ['firing', 'ok', 'firing'],
  });
});

test('under a busy feed, messages of arrivals grow apart and count every row', () => {
  const steps = Array.from({ length: 600 }, (_, second) => [
    second,
    {},
    { arrivals: { count: 1, findings: [] } },
  ]);
  const { told } = play({ rule: { when: 'row' } }, steps);
  expect(told.map((it) => parseInt(it))).toEqual([0, 2, 6, 14, 30, 62, 126, 254, 510, 810]);
  expect(told.reduce((sum, it) => sum + Number(it.split('×')[1] ?? 1), 0)).toBe(600);
});

test('a row is new unless it was there under its id, or left as its twin came', () => {
  const known = new Map([
    [1, 10],
    [2, 20],
    [3, 30],
  ]);
  const present = new Map([
    [1, 11],
    [4, 20],
    [5, 20],
    [6, 60],
  ]);
  expect(compareRows(known, present, true)).toMatchObject({ remove: [2, 3], arrived: [5, 6] });
});

test.each([
  ['an ordinary night', '22:00', '07:00', '2026-03-10T23:00Z', '2026-03-11T06:00Z'],
  ['the short night', '22:00', '07:00', '2026-03-28T23:00Z', '2026-03-29T05:00Z'],
  ['the long night', '22:00', '07:00', '2026-10-24T21:00Z', '2026-10-25T06:00Z'],
  ['an end that clocks skip', '22:00', '02:30', '2026-03-29T00:30Z', '2026-03-29T01:00Z'],
  ['an end that clocks repeat', '22:00', '02:30', '2026-10-25T00:15Z', '2026-10-25T00:30Z'],
  ['the same clock time an hour later', '22:00', '02:30', '2026-10-25T01:15Z', undefined],
  ['the day', '22:00', '07:00', '2026-03-11T06:00Z', undefined],
])('quiet hours in Paris over %s', (_, from, to, now, until) => {
  const alert = { rule: { quiet: { from, to } }, snoozed_until: null };
  expect(silenceOf(alert, Date.parse(now), 'Europe/Paris')?.until).toBe(until && Date.parse(until));
});
