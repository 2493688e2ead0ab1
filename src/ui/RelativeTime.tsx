import type { ReactNode } from 'react';
import { useNow } from './use-now.ts';

const UNITS = [
  ['year', 31_536_000_000],
  ['month', 2_592_000_000],
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;
const relative = new Intl.RelativeTimeFormat('en');
const absolute = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** `just now`, `5 minutes ago`, `in 7 days`. */
export function formatRelativeTime(time: number, now: number): string {
  const distance = Math.abs(time - now);
  const unit = UNITS.find(([, size]) => distance >= size);
  if (!unit) return 'just now';
  return relative.format(Math.sign(time - now) * Math.round(distance / unit[1]), unit[0]);
}

export function RelativeTime({ time }: { time: string | number | Date }): ReactNode {
  const now = useNow(20_000);
  const date = new Date(time);
  return (
    <time dateTime={date.toISOString()} title={absolute.format(date)}>
      {formatRelativeTime(date.getTime(), now)}
    </time>
  );
}
