import { expect, test } from 'vitest';
import { judgeMovement, judgeGoal, judgeThresholds } from '../../../src/widgets/results/goal.ts';

const quarterGone = { start: 0, end: 100, now: 25 };
const over = { start: 0, end: 100, now: 100 };

test.each([
  ['higher', 250, quarterGone, 'On pace'],
  ['higher', 249, quarterGone, 'Behind pace'],
  ['higher', 1000, quarterGone, 'Goal reached'],
  ['higher', 999, over, 'Goal missed'],
  ['higher', 10, undefined, 'In progress'],
  ['lower', 250, quarterGone, 'On pace'],
  ['lower', 251, quarterGone, 'Over pace'],
  ['lower', 1001, quarterGone, 'Over the limit'],
  ['lower', 1000, over, 'Within the limit'],
])('%s is better: %d of 1,000 in %o is "%s"', (direction, value, period, label) => {
  expect(judgeGoal(value, { goal: 1000, pace: true, direction }, period).label).toBe(label);
});

test('a difference is right to the cent', () => {
  expect(judgeMovement(545.56, 172.84, 'higher').difference).toBe(372.72);
  expect(judgeMovement(1.15, 1, 'higher').fraction).toBe(0.15);
});

test('a pace says where the total should be and where it is heading', () => {
  const { pace } = judgeGoal(200, { goal: 1000, pace: true, direction: 'higher' }, quarterGone);
  expect(pace).toEqual({ elapsed: 0.25, expected: 250, projected: 800 });
});

test.each([
  [{ direction: 'higher', goodAt: 10, badAt: 0 }, ['bad', 'warning', 'good']],
  [{ direction: 'lower', goodAt: 0, badAt: 10 }, ['good', 'warning', 'bad']],
  [{ direction: 'lower', badAt: 10 }, ['good', 'good', 'bad']],
  [{ direction: 'higher', goodAt: 5 }, ['warning', 'good', 'good']],
  [{ direction: 'higher' }, [undefined, undefined, undefined]],
])('thresholds %o judge 0, 5 and 10', (thresholds, statuses) => {
  expect([0, 5, 10].map((value) => judgeThresholds(value, thresholds)?.status)).toEqual(statuses);
  expect(judgeThresholds(null, thresholds)).toBeUndefined();
});

test('a movement is relative to the size of what came before', () => {
  expect(judgeMovement(-50, -100, 'higher')).toEqual({
    difference: 50,
    fraction: 0.5,
    status: 'good',
  });
  expect(judgeMovement(5, 0, 'lower')).toEqual({
    difference: 5,
    fraction: undefined,
    status: 'bad',
  });
});

test('a total exactly on the pace is on pace', () => {
  const period = { start: 0, end: 100, now: 7 };
  expect(judgeGoal(7, { goal: 100, pace: true, direction: 'higher' }, period).label).toBe(
    'On pace',
  );
});

test('a pace by working days stands still over a weekend, and is not over until the period is', () => {
  const calendar = { timeZone: 'UTC', weekStart: 1, holidays: ['2026-05-01'] };
  const goal = { goal: 2000, pace: true, workingDays: true, direction: 'higher' };
  const may = { start: Date.parse('2026-05-01'), end: Date.parse('2026-06-01') };
  const judge = (day) => judgeGoal(500, goal, { ...may, now: Date.parse(day) }, calendar);
  expect(judge('2026-05-09')).toMatchObject({ label: 'On pace', pace: { expected: 500 } });
  expect(judge('2026-05-11')).toMatchObject({ label: 'On pace', pace: { expected: 500 } });
  expect(judge('2026-05-31')).toMatchObject({ label: 'Behind pace', pace: { expected: 2000 } });
  expect(judge('2026-06-01').label).toBe('Goal missed');
});
