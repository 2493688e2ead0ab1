import { formatTime } from '../../model/format.ts';

export function clockTime(time: number, timeZone: string): string {
  return formatTime(time, { hour: '2-digit', minute: '2-digit', hourCycle: 'h23', timeZone });
}

export function clockDay(time: number, timeZone: string): string {
  return formatTime(time, { weekday: 'short', day: 'numeric', month: 'short', timeZone });
}

/** Names the day unless it is today, or last week's would pass for this morning's. */
export function describeMoment(moment: number, now: number, timeZone: string): string {
  const day = clockDay(moment, timeZone);
  const time = clockTime(moment, timeZone);
  return day === clockDay(now, timeZone) ? time : `${day}, ${time}`;
}
