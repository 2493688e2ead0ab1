import { expect, test } from 'vitest';
import type { Calendar } from '../../src/model/calendar.ts';
import { workingDaysIn } from '../../src/model/working-days.ts';

const LONDON: Calendar = { timeZone: 'Europe/London', weekStart: 1 };

function count(from: string, to: string, calendar: Partial<Calendar> = {}): number {
  const span = { start: Date.parse(from), end: Date.parse(to) };
  return workingDaysIn(span, { ...LONDON, ...calendar });
}

test('counts Monday to Friday where the calendar names no working days', () => {
  expect(count('2026-03-01T00:00Z', '2026-04-01T00:00+01:00')).toBe(22);
  expect(count('1900-01-01T00:00Z', '2300-01-01T00:00Z')).toBe(104_355);
  expect(count('2026-03-04T00:00Z', '2026-03-02T00:00Z')).toBe(0);
});

test('takes off each holiday once, and only if its day is worked', () => {
  const holidays = ['2026-12-28', '2026-12-25', '2026-12-26', '2026-12-25', '2027-01-01'];
  expect(count('2026-12-01T00:00Z', '2027-01-01T00:00Z', { holidays })).toBe(21);
  expect(count('2026-12-01T00:00Z', '2027-01-01T00:00Z', { holidays, workingDays: [6] })).toBe(3);
});

test('counts a part of a day as its fraction, also of a day on which clocks change', () => {
  expect(count('2026-03-06T18:00Z', '2026-03-09T12:00Z')).toBe(0.75);
  expect(count('2026-03-07T03:00Z', '2026-03-08T12:00Z')).toBe(0);
  const sundays = { workingDays: [7] };
  expect(count('2026-03-29T00:00Z', '2026-03-29T23:00Z', sundays)).toBe(1);
  expect(count('2026-03-29T00:00Z', '2026-03-29T11:30Z', sundays)).toBe(0.5);
});
