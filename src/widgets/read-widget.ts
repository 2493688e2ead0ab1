import * as z from 'zod/mini';
import type { Column, ColumnId } from '../model/column.ts';
import type { ConfigPatch, StoredWidget, WidgetConfig, WidgetSpec } from './contract.ts';
import { describeLoss, formerColumnsOf } from './former-columns.ts';
import { dateColumnOf } from './questions/row-selection.ts';
import { isWidgetKind, SPECS, type WidgetKind } from './specs.ts';

export interface WidgetProblem {
  cause:
    | 'unknown-kind'
    | 'newer-version'
    | 'bad-config'
    | 'no-dataset'
    | 'no-image'
    | 'missing-column'
    | 'no-dates'
    | 'unfinished';
  message: string;
  /** Clears the settings at fault and keeps the rest. */
  repair?: ConfigPatch;
  /** The missing column, if it is known what it was. */
  lost?: Column;
}

export interface ReadWidget {
  kind: WidgetKind;
  spec: WidgetSpec;
  config: WidgetConfig;
}

/** Draw the widget when there is no problem. Its editor can open whenever there is a `widget`. */
export type CheckedWidget =
  { widget: ReadWidget; problem?: undefined } | { widget?: ReadWidget; problem: WidgetProblem };

const storedConfigSchema = z.catch(z.looseObject({ version: z.catch(z.int(), 1) }), { version: 1 });

function clearing(keys: readonly string[]): ConfigPatch {
  return Object.fromEntries(keys.map((key) => [key, null]));
}

function withoutNulls(config: WidgetConfig): WidgetConfig {
  return Object.fromEntries(Object.entries(config).filter(([, value]) => value !== null));
}

/** Never throws. `columns` is undefined when the widget has no dataset, or that is gone. */
export function readWidget(
  stored: StoredWidget,
  columns: readonly Column[] | undefined,
): CheckedWidget {
  const checked = readConfig(stored);
  if (checked.problem) return checked;
  const problem = findProblem(checked.widget, stored, columns);
  return problem ? { ...checked, problem } : checked;
}

/** For naming the widgets that deleting a column would break. */
export function columnsUsedBy(stored: Pick<StoredWidget, 'kind' | 'config'>): ColumnId[] {
  const { widget } = readConfig(stored);
  return widget?.spec.usedColumns(widget.config) ?? [];
}

/** The column that date ranges apply to in a widget, whether chosen or automatic. */
export function dateColumnUsedBy(
  stored: Pick<StoredWidget, 'kind' | 'config'>,
  columns: readonly Column[],
): ColumnId | undefined {
  const { widget } = readConfig(stored);
  return widget?.spec.needs === 'dataset' ? dateColumnOf(widget.config, columns) : undefined;
}

/** Reads a stored widget without the checks that need a dataset. */
export function readConfig({ kind, config }: Pick<StoredWidget, 'kind' | 'config'>): CheckedWidget {
  if (!isWidgetKind(kind)) {
    return {
      problem: {
        cause: 'unknown-kind',
        message: `This version of Tallywall has no “${kind}” widget.`,
      },
    };
  }
  const spec = SPECS[kind];
  const { version, ...given } = storedConfigSchema.parse(config);
  if (version > spec.version) {
    return {
      problem: {
        cause: 'newer-version',
        message: 'A newer version of Tallywall saved this widget. Reload the page.',
      },
    };
  }

  const present = withoutNulls(given);
  const current = version < spec.version && spec.migrate ? spec.migrate(present, version) : present;
  const parsed = spec.schema.safeParse(current);
  if (parsed.success) return { widget: { kind, spec, config: parsed.data } };

  // Every key is optional or has a default, so what is left always parses.
  const faulty = [...new Set(parsed.error.issues.map((issue) => String(issue.path[0])))];
  const repair = clearing(faulty);
  return {
    widget: { kind, spec, config: spec.schema.parse(withoutNulls({ ...current, ...repair })) },
    problem: {
      cause: 'bad-config',
      message: `These settings cannot be read: ${faulty.join(', ')}.`,
      repair,
    },
  };
}

function findProblem(
  widget: ReadWidget,
  stored: StoredWidget,
  columns: readonly Column[] | undefined,
): WidgetProblem | undefined {
  const { spec, config } = widget;
  if (spec.needs === 'image' && !stored.file_id)
    return { cause: 'no-image', message: 'Choose an image from the file library.' };
  if (spec.needs !== 'dataset') return undefined;
  if (!columns)
    return {
      cause: 'no-dataset',
      message: 'This widget has no dataset. It may have been deleted.',
    };

  const isGone = (id: ColumnId): boolean => !columns.some((column) => column.id === id);
  const missing = spec.usedColumns(config).find(isGone);
  if (missing) {
    const lost = formerColumnsOf(stored.config).lostColumns.find(({ id }) => id === missing);
    return { cause: 'missing-column', message: describeLoss(missing, lost), lost };
  }
  if (config.range && !dateColumnOf(config, columns)) {
    const message = 'This widget has a date range, but its dataset has no dates.';
    return { cause: 'no-dates', message, repair: clearing(['range']) };
  }
  const unfinished = spec.unfinished?.(config);
  return unfinished ? { cause: 'unfinished', message: unfinished } : undefined;
}
