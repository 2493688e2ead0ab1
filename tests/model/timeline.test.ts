import { describe, expect, test } from 'vitest';
import { elapsedSpans } from '../../src/model/elapsed.ts';
import { resolveRange } from '../../src/model/period.ts';
import { Timeline } from '../../src/model/timeline.ts';

const minuteOf = (time) => new Date(time).toISOString().slice(0, 16);

describe('units', () => {
  test.each([
    [
      'a short day',
      'Europe/Berlin',
      'day',
      '2026-03-29T12:00',
      '2026-03-28T23:00',
      '2026-03-29T22:00',
    ],
    [
      'a long day',
      'America/New_York',
      'day',
      '2025-11-02T12:00',
      '2025-11-02T04:00',
      '2025-11-03T05:00',
    ],
    [
      'a repeated hour',
      'Europe/Berlin',
      'hour',
      '2025-10-26T01:30',
      '2025-10-26T01:00',
      '2025-10-26T02:00',
    ],
    [
      'a day with no midnight',
      'America/Santiago',
      'day',
      '2023-09-03T12:00',
      '2023-09-03T04:00',
      '2023-09-04T03:00',
    ],
    [
      'a day with two',
      'America/Havana',
      'day',
      '2023-11-05T05:30',
      '2023-11-05T04:00',
      '2023-11-06T05:00',
    ],
    [
      'the day before a lost one',
      'Pacific/Apia',
      'day',
      '2011-12-30T00:00',
      '2011-12-29T10:00',
      '2011-12-30T10:00',
    ],
    [
      'half an hour',
      'Australia/Lord_Howe',
      'hour',
      '2023-09-30T15:45',
      '2023-09-30T15:30',
      '2023-09-30T16:00',
    ],
    [
      'an hour off the hour',
      'Asia/Kathmandu',
      'hour',
      '2026-01-01T00:00',
      '2025-12-31T23:15',
      '2026-01-01T00:15',
    ],
    [
      'a week from Sunday',
      'UTC',
      'week',
      '1969-12-31T00:00',
      '1969-12-28T00:00',
      '1970-01-04T00:00',
    ],
    [
      'a quarter',
      'Europe/Berlin',
      'quarter',
      '2026-03-31T21:59',
      '2025-12-31T23:00',
      '2026-03-31T22:00',
    ],
    ['an early year', 'UTC', 'year', '0050-06-01T00:00', '0050-01-01T00:00', '0051-01-01T00:00'],
  ])('%s', (_, timeZone, unit, time, start, end) => {
    const timeline = new Timeline({ timeZone, weekStart: 7 });
    const instant = Date.parse(`${time}Z`);
    const bounds = [timeline.floor(instant, unit), timeline.end(instant, unit)];
    expect(bounds.map(minuteOf)).toEqual([start, end]);
  });
});

test('an unknown time zone is an error that names it', () => {
  expect(() => new Timeline({ timeZone: 'Mars/Olympus', weekStart: 1 })).toThrow('“Mars/Olympus”');
});

describe('equal elapsed time', () => {
  test.each([
    ['month', 'datetime', '2026-03-12T14:30:20', '2026-02-01T00:00', '2026-02-12T14:31'],
    ['month', 'date', '2026-03-12T14:30:20', '2026-02-01T00:00', '2026-02-13T00:00'],
    ['month', 'datetime', '2026-03-30T09:00:00', '2026-02-01T00:00', '2026-03-01T00:00'],
    ['month', 'date', '2026-04-30T09:00:00', '2026-03-01T00:00', '2026-03-31T00:00'],
    ['year', 'date', '2025-03-01T09:00:00', '2024-01-01T00:00', '2024-03-02T00:00'],
  ])('this %s of a %s at %s', (unit, type, time, start, end) => {
    const clock = { now: Date.parse(`${time}Z`), timeZone: 'UTC', weekStart: 1 };
    const { previous } = elapsedSpans(resolveRange({ kind: 'this', unit }, clock), type, clock);
    expect([previous.start, previous.end].map(minuteOf)).toEqual([start, end]);
  });
});
