// What a runner publishes. A frozen link keeps it for good, so later releases must go on reading it.
import type { BoardView, Place, Widget } from './board.ts';
import type { Calendar } from './calendar.ts';
import type { Column } from './column.ts';
import type { Filter } from './filter.ts';
import type { Result } from './result.ts';
import type { Change, ChangePage } from './stream.ts';

/** Of a table's rows, an audience gets at most this many. */
export const MAX_PUBLISHED_ROWS = 200;

/** Who some results are for, which settles what they may hold. */
export interface Audience {
  kind: 'members' | 'screen' | 'share';
  /** Narrows the board's default view, or with `isPresented` takes its place. Read it with `boardViewSchema`. */
  view: unknown;
  /** Set if it sees only one widget. */
  widget?: string | null;
}

export interface BoardHead {
  /** Empty for a link, which has a name of its own. */
  name: string;
  /** What the numbers are narrowed to, in words. */
  scope: string[];
  calendar: Calendar;
  /** For members, who use the results only while they are looking at this view. */
  view?: BoardView;
}

/** What a widget's view draws, and no more. */
export interface PublishedDrawing {
  kind: string;
  /** As stored settings are, with their `version`. */
  config: Record<string, unknown>;
  columns: Column[];
  results: Partial<Record<string, Result>>;
  boardRange?: BoardView['range'];
  /** Its own date range, in words, where that differs from the board's. */
  note?: string;
  isPartlyFiltered?: boolean;
  /** What makes its numbers doubtful, or why it has no verdict. */
  doubt?: string;
  /** The mark that a presenter has picked. */
  selected?: Filter;
}

export interface PublishedWidget extends Place {
  id: string;
  title: string;
  /** A note or picture with no title of its own. */
  isBare?: boolean;
  /** One or the other. */
  drawing?: PublishedDrawing;
  problem?: string;
  /** The image's key in Storage or, for a link, just a name for it. */
  picture?: string;
  late?: { dataset?: string; parts?: string; text: string };
  /** For members, who use the results only while the widget has these settings. */
  settings?: Pick<Widget, 'kind' | 'config' | 'dataset_id'>;
}

export interface PublishedBoard {
  head: BoardHead;
  widgets: Record<string, PublishedWidget>;
}

/** What changed on a board. Null is for a widget that is gone. */
export interface BoardUpdate {
  head?: BoardHead;
  widgets?: Record<string, PublishedWidget | null>;
}

/** Since when some boards' results have been out of date, by board. */
export type Staleness = Record<string, string>;

export interface ResultsChange extends Change {
  boards: Record<string, BoardUpdate>;
  stale?: Staleness;
}

export interface ResultsPage extends ChangePage<ResultsChange> {
  /** The server's clock, in milliseconds. */
  now: number;
  stale: Staleness;
}
