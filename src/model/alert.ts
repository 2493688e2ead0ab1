import type { ColumnId, NumberFormat } from './column.ts';
import type { DateRange, Filter } from './filter.ts';
import type { Measure } from './query.ts';
import type { RowId } from './row.ts';

/** The most groups, and the most rows that meet a condition, that one alert watches. */
export const ALERT_LIMITS = { groups: 1000, rows: 50_000 };

/** Times of day, as "22:00". They may span midnight. */
export interface QuietHours {
  from: string;
  to: string;
}

/** SQL checks only its outline. The question is checked as a widget's is, when it is asked. */
export interface AlertRule {
  measure?: Measure;
  filter?: Filter;
  range?: DateRange;
  dateColumn?: ColumnId;
  groupBy?: ColumnId;
  format?: NumberFormat;
  /** For `behind` and `reached`, unless the measure is a metric with a target. */
  goal?: number;
  direction?: 'higher' | 'lower';
  workingDays?: boolean;

  when: 'limit' | 'behind' | 'reached' | 'row' | 'late';
  /** A value on a limit has not passed it. */
  above?: number;
  below?: number;
  for_seconds?: number;
  quiet?: QuietHours;
  /** Whether a wall celebrates it. By default only a goal that is reached does. */
  celebrates?: boolean;
  /** By default only an alert with `below` says that there is no data, or one that was firing. */
  tells_no_data?: boolean;
}

/** `waiting` is for a condition that has yet to hold for long enough. */
export type AlertStatus = 'new' | 'ok' | 'waiting' | 'firing' | 'no-data' | 'broken';

export interface Alert {
  id: string;
  workspace_id: string;
  dataset_id: string;
  name: string;
  rule: AlertRule;
  /** Some may have been deleted. */
  destinations: string[];
  board_id: string | null;
  widget_id: string | null;
  snoozed_until: string | null;
  created_at: string;
  version: number;
  status: AlertStatus;
  status_since: string;
  /** The groups that the status is of, or why it is broken. */
  summary: string | null;
}

export type AlertEventType =
  'alert.fired' | 'alert.recovered' | 'alert.no_data' | 'alert.broken' | 'alert.mended';

/** Why nobody was told of something when it happened. */
export type Silence = 'quiet' | 'snoozed' | 'restored';

export interface AlertEvent {
  id: number;
  workspace_id: string;
  alert_id: string;
  type: AlertEventType;
  lines: string[];
  silence: Silence | null;
  happened_at: string;
}

/** As a runner reads it. */
export interface WatchedAlert extends Alert {
  revision: number;
  state: unknown;
  last_record_id: RowId;
  rows: [id: RowId, print: number][];
}
