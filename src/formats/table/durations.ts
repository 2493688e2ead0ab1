import type { ShortClock } from '../values/duration.ts';
import { Shape } from '../values/shape.ts';
import type { Profile } from './profile.ts';

const DURATION_NAME =
  /duration|elapsed|spent|worked|logged time|\b(?:length|hours|hrs|wait|lap|pace)\b|(?:run|up|down|talk|hold|handle|handling|wait|response|resolution|watch|moving|total)[ _]?time|time (?:on|to|taken)|dauer|dur[ée]e|duraci[oó]n|durata|duração|duur/i;
const HOURS_NAME = /\b(?:hours|hrs|worked|spent|logged|stunden|heures|horas|hh?:mm)\b(?!:)/i;
const MINUTES_NAME = /\b(?:min(?:ute)?s?|pace)\b|(?<!:)\bmm?:ss\b/i;

/**
 * Set if a column holds lengths of time, to how it means `7:30`. Values that could all be times of
 * day count only if the name says so, or if numbers are `expected`. If numbers were `chosen`, `7:30` is hours unless something says otherwise.
 */
export function durationsIn(
  name: string,
  profile: Profile,
  expected: boolean,
  chosen: boolean,
): ShortClock | undefined {
  const count = (bit: number): number => profile.where((shape) => shape & bit).count;
  const [all, short] = [count(Shape.duration), count(Shape.shortClock)];
  if (all === 0 || all < profile.count - count(Shape.marker)) return undefined;
  if (count(Shape.unitLetter) > 0 && count(Shape.length) === 0) return undefined;
  const isSure = expected || count(Shape.length) > 0 || DURATION_NAME.test(name);
  if (short === 0) return isSure ? 'hours' : undefined;
  if (HOURS_NAME.test(name) && !MINUTES_NAME.test(name)) return 'hours';
  // Players and stopwatches write 45:10 beside 1:02:03.
  if (MINUTES_NAME.test(name) || (isSure && short < all)) return 'minutes';
  return chosen ? 'hours' : undefined;
}

/** Whether a column holds lengths of time such as `7:30`, with nothing to say in which units. */
export function isUnsettledDuration(name: string, profile: Profile): boolean {
  const others = profile.where((shape) => !(shape & (Shape.shortClock | Shape.marker)));
  return (
    DURATION_NAME.test(name) &&
    others.count === 0 &&
    profile.where((shape) => shape & Shape.shortClock).count > 0
  );
}
