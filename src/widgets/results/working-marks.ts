import type { Calendar } from '../../model/calendar.ts';
import type { Mark } from '../../model/result.ts';
import { workingDayCounter } from '../../model/working-days.ts';
import { DAY } from '../../model/zone.ts';
import { dayOf } from '../labels/format-bucket.ts';

/** Says which marks of a daily axis are days off, if it spans a weekend and no weekend has rows. */
export function daysOffAmong(marks: readonly Mark[], calendar: Calendar): (mark: Mark) => boolean {
  const isOff = (within: Calendar): ((mark: Mark) => boolean) => {
    const before = workingDayCounter(within);
    return ({ key }) => {
      const date = String(key);
      const day = Date.parse(date.includes('T') ? dayOf(date, calendar.timeZone) : date) / DAY;
      return before(day + 1) === before(day);
    };
  };
  const [isWeekend, isFree] = [isOff({ ...calendar, holidays: [] }), isOff(calendar)];
  const days = marks.filter(({ key }) => key !== null);
  const hasRows = ({ empty }: Mark): boolean => !empty;
  const weekends = days
    .slice(days.findIndex(hasRows), days.findLastIndex(hasRows) + 1)
    .filter(isWeekend);
  const worksWeekdays = weekends.length > 0 && !weekends.some(hasRows);
  return (mark) => worksWeekdays && mark.key !== null && !hasRows(mark) && isFree(mark);
}
