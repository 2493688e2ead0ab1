import type { TimeUnit } from '../../model/calendar.ts';
import { formatTime } from '../../model/format.ts';
import type { Group, Shortfall } from '../../model/result.ts';

/** "from Mar 4", "to Aug 31" or "so far". */
export function describeShortfall({ from, to, isRunning }: Shortfall): string {
  const day = (date: string): string =>
    formatTime(date, { month: 'short', day: 'numeric', timeZone: 'UTC' });
  return [from && `from ${day(from)}`, to && `to ${day(to)}`, isRunning && 'so far']
    .filter(Boolean)
    .join(' ');
}

/** For below a chart: "First week only from Mar 4 · Current week so far". */
export function shortfallNote(groups: readonly Group[], unit: TimeUnit | undefined): string {
  return groups
    .flatMap(({ partial }) => {
      if (!partial) return [];
      const words = describeShortfall(partial);
      if (partial.isRunning) return `${unit === 'day' ? 'Today' : `Current ${unit}`} ${words}`;
      return `${partial.to ? 'Final' : 'First'} ${unit} only ${words}`;
    })
    .join(' · ');
}
