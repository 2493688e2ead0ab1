import type { Digest } from '../../model/schedule.ts';

export const WEEKDAYS = [
  'Monday',
  'Tuesday',
  'Wednesday',
  'Thursday',
  'Friday',
  'Saturday',
  'Sunday',
];
export const LAST_DAY = 31;

export function describeSchedule({ days, day_of_month: day, time }: Digest): string {
  if (day) return `${day === LAST_DAY ? 'The last day' : `Day ${day}`} of each month at ${time}`;
  if (days.length === WEEKDAYS.length) return `Every day at ${time}`;
  if (days.join() === '1,2,3,4,5') return `Monday to Friday at ${time}`;
  return `Every ${new Intl.ListFormat('en').format(days.map((it) => WEEKDAYS[it - 1]!))} at ${time}`;
}
