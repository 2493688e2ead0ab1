import { formatTime } from '../../model/format.ts';

export function clockTime(time: number, timeZone: string): string {
  return formatTime(time, { hour: '2-digit', minute: '2-digit', hourCycle: 'h23', timeZone });
}

export function clockDay(time: number, timeZone: string): string {
  return formatTime(time, { weekday: 'short', day: 'numeric', month: 'short', timeZone });
}

/** Names the day unless it is today, or last week's outage would pass for this morning's. */
export function describeOutage(since: number, now: number, timeZone: string): string {
  const day = clockDay(since, timeZone);
  const time = clockTime(since, timeZone);
  return `Offline since ${day === clockDay(now, timeZone) ? time : `${day}, ${time}`}`;
}
