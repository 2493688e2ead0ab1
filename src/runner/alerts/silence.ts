import type { Alert, QuietHours, Silence } from '../../model/alert.ts';
import { floorTo } from '../../model/timeline.ts';
import { DAY, HOUR, MINUTE, Zone } from '../../model/zone.ts';

function timeOfDay(text: string): number {
  const [hours, minutes] = text.split(':').map(Number);
  return hours! * HOUR + minutes! * MINUTE;
}

/** The end of the quiet hours that hold this moment, if any do. */
function quietUntil({ from, to }: QuietHours, now: number, timeZone: string): number | undefined {
  const zone = Zone.named(timeZone);
  const today = floorTo(zone.toWall(now), DAY);
  const [start, end] = [timeOfDay(from), timeOfDay(to)];
  return [today - DAY, today]
    .map((day) =>
      [day + start, day + end + (end < start ? DAY : 0)].map((it) => zone.toInstant(it)),
    )
    .find(([begins, ends]) => begins! <= now && now < ends!)?.[1];
}

/** Why an alert may tell nobody at this moment, and until when. */
export function silenceOf(
  { rule, snoozed_until }: Pick<Alert, 'rule' | 'snoozed_until'>,
  now: number,
  timeZone: string,
): { why: Silence; until: number } | undefined {
  const wakesAt = Date.parse(snoozed_until ?? '');
  if (wakesAt > now) return { why: 'snoozed', until: wakesAt };
  const until = rule.quiet && quietUntil(rule.quiet, now, timeZone);
  return until ? { why: 'quiet', until } : undefined;
}
