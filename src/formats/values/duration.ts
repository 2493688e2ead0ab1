/** What the first part of `7:30` counts, which the value alone does not say. */
export type ShortClock = 'hours' | 'minutes';

export interface WrittenDuration {
  seconds: number;
  /** `time` could be a time of day, `short` has only two parts, `letter` is like `45m`, and `length` is beyond doubt. */
  form: 'time' | 'short' | 'length' | 'letter';
}

const CLOCK = /^(-)?(?:(\d+)(?: days?,? |d |\.))?(\d{1,6}):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?$/;
const ISO = /^(-)?P(?:(\d+)D)?T(?=\d)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?$/;
const WORDS =
  /^(-)?(?=\d)(?:(\d+) ?d(?:ays?)? ?)?(?:(\d+) ?h(?:rs?|ours?)? ?)?(?:(\d+) ?m(?:ins?|inutes?)? ?)?(?:(\d+) ?s(?:ecs?|econds?)?)?$/;
/** Alone, these are as likely metres, millions, a decade or a flat. */
const BARE_LETTER = /^-?\d+ ?[dms]$/;

/** `27:05:10`, `1 day, 3:05:10`, `1h 30m` or `PT1H30M`. */
export function parseDuration(
  text: string,
  shortClock: ShortClock = 'hours',
): WrittenDuration | undefined {
  const clock = CLOCK.exec(text);
  const parts = clock ?? ISO.exec(text) ?? WORDS.exec(text);
  if (!parts) return undefined;
  const [, minus, days = 0, hours = 0, minutes = 0, rest] = parts;
  const whole = ((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60;
  const seconds = (whole + Number(rest?.replace(',', '.') ?? 0)) * (minus ? -1 : 1) + 0;
  if (!clock) return { seconds, form: BARE_LETTER.test(text) ? 'letter' : 'length' };
  if (rest !== undefined)
    return { seconds, form: minus || days || seconds > 86_400 ? 'length' : 'time' };
  if (days) return undefined;
  return { seconds: shortClock === 'hours' ? seconds : seconds / 60, form: 'short' };
}
