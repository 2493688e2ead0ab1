import * as z from 'zod/mini';
import { dateRangeSchema, filterSchema } from './filter.ts';

export const MAX_TITLE_LENGTH = 200;
export const MAX_WIDGET_ROWS = 100;

/** In grid cells. */
export interface Place {
  x: number;
  y: number;
  w: number;
  h: number;
}

export interface Board {
  id: string;
  workspace_id: string;
  name: string;
  /** Read it with `boardViewSchema`. */
  default_view: Record<string, unknown>;
  created_at: string;
  /** This and `outline` are kept up on the workspace's stream only, and lag by up to a minute. */
  edited_at: string;
  outline: (Place & { id: string; kind: string })[];
  /** The stream of its comments. */
  discussion_id: string;
}

export interface DeletedBoard {
  id: string;
  workspace_id: string;
  name: string;
  deleted_at: string;
}

export interface Widget extends Place {
  id: string;
  workspace_id: string;
  board_id: string;
  kind: string;
  title: string;
  dataset_id: string | null;
  file_id: string | null;
  /** The image's key in Storage. */
  storage_key: string | null;
  config: Record<string, unknown>;
}

export type NewWidget = Place &
  Pick<Widget, 'kind' | 'title' | 'config'> &
  Partial<Pick<Widget, 'dataset_id' | 'file_id'>>;

export type Verb =
  | 'created'
  | 'added'
  | 'renamed'
  | 'moved'
  | 'resized'
  | 'configured'
  | 'filtered'
  | 'deleted'
  | 'restored';

/** One person's burst of changes to one widget, or to the board itself. */
export interface Activity {
  id: string;
  board_id: string;
  actor_id: string | null;
  widget_id: string | null;
  subject: string;
  verbs: Verb[];
  happened_at: string;
}

export const boardFilterSchema = z.object({
  /** The dataset whose columns `filter` names. Others follow it by columns of the same name. */
  dataset: z.uuid(),
  filter: filterSchema,
  /** The widget in which a mark was picked. It shows the pick instead of being narrowed by it. */
  widget: z.optional(z.uuid()),
});
export type BoardFilter = z.infer<typeof boardFilterSchema>;

/** What narrows a whole board: a person's own choice, the board's default, or a screen's. */
export const boardViewSchema = z.object({
  range: z.optional(dateRangeSchema),
  filters: z._default(z.array(boardFilterSchema), []),
});
export type BoardView = z.infer<typeof boardViewSchema>;

export const MAX_PINNED_FILTERS = 8;

/** The columns that a board offers as dropdowns. They are kept in its `default_view`, and narrow nothing. */
export const pinnedSchema = z.catch(
  z.array(z.object({ dataset: z.uuid(), column: z.string() })),
  [],
);
export type Pinned = z.infer<typeof pinnedSchema>[number];
