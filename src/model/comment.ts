import * as z from 'zod/mini';
import { boardViewSchema } from './board.ts';
import { filterSchema } from './filter.ts';

export const MAX_COMMENT_LENGTH = 2000;

/** What a comment's author was looking at. */
export const sightSchema = z.object({
  view: boardViewSchema,
  /** In milliseconds. It says which days a range such as "this month" stood for. */
  at: z.number(),
  /** The widget's title. */
  subject: z.optional(z.string()),
  mark: z.optional(z.object({ filter: filterSchema, label: z.string() })),
  /** As it was written there. */
  value: z.optional(z.string()),
  /** The same before any format rounded it. */
  cells: z.optional(z.array(z.unknown())),
  /** A hash of what the widget measured. */
  measured: z.optional(z.string()),
  /** When the period that the value is of began. */
  periodStart: z.optional(z.number()),
});
export type Sight = z.infer<typeof sightSchema>;

export interface Comment {
  id: string;
  board_id: string;
  discussion_id: string;
  /** The comment that began its thread, unless it is that one. */
  thread_id: string | null;
  widget_id: string | null;
  author_id: string;
  /** As it was when they wrote it. */
  author_name: string;
  /** Empty for one that was deleted and has replies. */
  body: string;
  /** Read it with `sightSchema`. */
  seen: unknown;
  /** Users' ids. */
  mentions: string[];
  created_at: string;
  edited_at: string | null;
  /** A name. */
  resolved_by: string | null;
}

/** How far the user has read the comments of the board with this id. */
export interface ReadComments {
  id: string;
  read_until: string;
}
