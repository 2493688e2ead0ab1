export const TIME_UNITS = ['minute', 'hour', 'day', 'week', 'month', 'quarter', 'year'] as const;
export type TimeUnit = (typeof TIME_UNITS)[number];

/** How a workspace divides time and writes it. Frozen links keep calendars that lack the optional parts. */
export interface Calendar {
  /** An IANA name. */
  timeZone: string;
  /** ISO numbering: 1 is Monday and 7 is Sunday. */
  weekStart: number;
  /** The month in which the fiscal year begins, from 1. January unless given. */
  fiscalYearStart?: number;
  /** ISO weekdays, at least one. Monday to Friday unless given. */
  workingDays?: number[];
  /** Days that are not worked, as `date` cells. */
  holidays?: string[];
  /** For numbers and dates, such as `de-DE`. Without one, each reader's own. */
  locale?: string | null;
}

export interface Clock extends Calendar {
  /** Milliseconds since the epoch. */
  now: number;
}
