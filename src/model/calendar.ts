export const TIME_UNITS = ['minute', 'hour', 'day', 'week', 'month', 'quarter', 'year'] as const;
export type TimeUnit = (typeof TIME_UNITS)[number];

/** How a workspace divides time. */
export interface Calendar {
  /** An IANA name. */
  timeZone: string;
  /** ISO numbering: 1 is Monday and 7 is Sunday. */
  weekStart: number;
}

export interface Clock extends Calendar {
  /** Milliseconds since the epoch. */
  now: number;
}
