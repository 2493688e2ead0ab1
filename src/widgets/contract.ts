import type * as z from 'zod/mini';
import type { Calendar } from '../model/calendar.ts';
import type { Column, ColumnDraft, ColumnId } from '../model/column.ts';
import type { DateRange, Filter } from '../model/filter.ts';
import type { ListedMetric } from '../model/metric.ts';
import type { Measure, Query } from '../model/query.ts';
import type { Result } from '../model/result.ts';
import type { Cell } from '../model/row.ts';
import type { Verdict } from '../model/standing.ts';
import type { Typing } from '../model/text-merge.ts';
import type { ColumnRoles } from './starter/column-roles.ts';

export const GRID_COLUMNS = 12;

/** Flat, because the database patches it by top-level key. */
export type WidgetConfig = Record<string, unknown>;

/** Null clears a key: a stored null reads as absent. */
export type ConfigPatch<Config = WidgetConfig> = { [Key in keyof Config]?: Config[Key] | null };

/** A widget as the database holds it. Nothing about `kind` or `config` is checked there. */
export interface StoredWidget {
  kind: string;
  title: string;
  dataset_id: string | null;
  file_id: string | null;
  config: unknown;
}

/** In grid cells: a twelfth of the width, and rows of about 40 px with 12 px between them. */
export interface Size {
  w: number;
  h: number;
}

export interface Page {
  offset: number;
  limit: number;
}

/** What the board adds to a widget's own question. */
export interface Scope {
  /** In the columns of the widget's dataset. */
  filter?: Filter;
  /** Applies to widgets that have a date column and no range of their own. */
  range?: DateRange;
  /** What the view last asked for through `onPage`. */
  page?: Page;
}

/** The answers to a spec's queries, under the same names. */
export type Results = Partial<Record<string, Result>>;

export interface WidgetData<Config = WidgetConfig> {
  config: Config;
  columns: readonly Column[];
  results: Results;
  calendar: Calendar;
}

export interface WidgetExport {
  columns: Pick<ColumnDraft, 'name' | 'type'>[];
  rows: Cell[][];
}

export interface Targeting {
  /** How many of its first measures may have one. The first that does is shown. */
  measures: number;
  /** Whether it shows a total that builds up, which follows the pace only if `pace` is set. */
  buildsUp?: boolean;
  /** Whether it sets the total against the target, besides or instead of each group. */
  hasTotal: boolean;
}

/** Everything about a kind of widget that needs no browser. */
export interface WidgetSpec<Config extends WidgetConfig = WidgetConfig> {
  label: string;
  description: string;
  /** Which of `dataset_id` and `file_id` it needs. */
  needs: 'dataset' | 'image' | 'none';
  /** Whether it is grouped by a column's values, and so has no use for a time axis. */
  groupsByCategory?: true;
  size: Size;
  minSize: Size;
  schema: z.ZodMiniType<Config>;
  /** Stored as `config.version`. */
  version: number;
  /** Runs on every read of an older config, which may since have been patched with newer keys. */
  migrate?(config: WidgetConfig, fromVersion: number): WidgetConfig;
  /** The keys that differ from the schema's own defaults. */
  defaults(roles: ColumnRoles): Partial<Config>;
  /** What is still to be chosen before the widget can be drawn, as a sentence. */
  unfinished?(config: Config): string | undefined;
  title(config: Config, columns: readonly Column[]): string;
  queries(config: Config, columns: readonly Column[], scope: Scope): Record<string, Query>;
  usedColumns(config: Config): ColumnId[];
  /** Those that it shows, in the order of its main query. */
  measures?(config: Config): Measure[];
  /** How it can show a metric's target, if it can. */
  targeting?(config: Config): Targeting | undefined;
  /** How the one figure that it shows stands, which colours its whole tile on a wall. */
  verdict?(data: WidgetData<Config>): Verdict | undefined;
  /**
   * Leaves out what the view does not draw, for screens and links. The filter, the columns that
   * `usedColumns` does not name, and the count of a summary's rows are left out for every kind.
   */
  drawnPart?(data: WidgetData<Config>): Partial<Pick<WidgetData, 'config' | 'results'>>;
}

/** A bar, slice, point or row that someone picked. */
export interface ChosenMark {
  /** Selects the mark's rows among the widget's own, which `widgetFilter` selects. */
  filter: Filter;
  label: string;
}

/** A view fills its parent, which needs a definite height, and scales with its font size. */
export interface ViewProps<Config = WidgetConfig> extends WidgetData<Config> {
  mode: 'app' | 'wall';
  /** Keeps its identity until a person changes the settings or filters, which shows at once. */
  scope?: Scope;
  boardRange?: Scope['range'];
  imageUrl?: string;
  /** Called on click or Enter. Without it, marks are not interactive. */
  onChoose?: (mark: ChosenMark, event: { shiftKey: boolean }) => void;
  /** The filter of a mark that was chosen here; the other marks are dimmed. */
  selected?: Filter;
  /**
   * A plain table asks for the rows that fit. Pass the page back as `Scope.page`. Without
   * this, it pages through the rows that it was given.
   */
  onPage?: (page: Page) => void;
}

/** A column's commonest values that contain `search`, to offer in a filter. */
export type LoadValues = (column: ColumnId, search: string) => Promise<Cell[]>;

/** The host edits the title, the dataset and the image; an editor edits `config`. */
export interface EditorProps<Config = WidgetConfig> {
  config: Config;
  columns: readonly Column[];
  calendar: Calendar;
  /** With `typing`, the patch is of `markdown`, and is merged with colleagues' rather than replacing it. */
  onChange: (patch: ConfigPatch<Config>, typing?: Typing) => void;
  loadValues?: LoadValues;
  /** The dataset's. In `config`, measures come with theirs filled in. */
  metrics?: readonly ListedMetric[];
  /** The settings in `config` that come from those metrics, unless the widget has its own. */
  inherited?: { range?: DateRange; dateColumn?: ColumnId };
  /** Offers to name the measure at this place in the list. */
  onSaveMetric?: (index: number) => void;
}
