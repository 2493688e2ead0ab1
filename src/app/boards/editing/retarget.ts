import { dequal } from 'dequal';
import { counterpart } from '../../../client/boards/narrowing.ts';
import { isTemporal, type Column, type ColumnId } from '../../../model/column.ts';
import type { ListedMetric } from '../../../model/metric.ts';
import type { Row } from '../../../model/row.ts';
import type { ConfigPatch, StoredWidget, WidgetConfig } from '../../../widgets/contract.ts';
import { isColumnId, leftBehindId, withLostColumns } from '../../../widgets/former-columns.ts';
import { readConfig } from '../../../widgets/read-config.ts';
import { columnsUsedBy, dateColumnUsedBy } from '../../../widgets/read-widget.ts';
import { SPECS, type WidgetKind } from '../../../widgets/specs.ts';
import { newWidget } from '../../../widgets/starter/new-widget.ts';

type Configured = StoredWidget & { config: WidgetConfig };

export interface DatasetSample {
  columns: readonly Column[];
  sample: readonly Row[];
  metrics?: readonly ListedMetric[];
}

/** The settings that name columns. Others hold people's data, which may look like an id. */
const COLUMN_KEYS = new Set(
  'column per by groupBy splitBy thenBy dateColumn x y columns field'.split(' '),
);

/** The settings that change when some columns take the place of others. */
export function replaceColumns(config: WidgetConfig, to: (id: ColumnId) => ColumnId): ConfigPatch {
  function replace(value: unknown, key: string): unknown {
    if (Array.isArray(value)) return value.map((it) => replace(it, key));
    if (typeof value === 'object' && value !== null) {
      return Object.fromEntries(
        Object.entries(value).map(([name, it]) => [name, replace(it, name)]),
      );
    }
    if (typeof value !== 'string' || !COLUMN_KEYS.has(key)) return value;
    // A colour rule names a measure as `sum:c3`.
    return value
      .split(':')
      .map((part) => (isColumnId(part) ? to(part) : part))
      .join(':');
  }
  return Object.fromEntries(
    Object.entries(config)
      .map(([key, value]) => [key, replace(value, key)] as const)
      .filter(([key, value]) => !dequal(value, config[key])),
  );
}

/** The columns that can stand in for one: those of its type, with dates and times as one. */
export function replacementsFor(lost: Column, columns: readonly Column[]): Column[] {
  return columns.filter(
    ({ type }) => type === lost.type || (isTemporal(type) && isTemporal(lost.type)),
  );
}

/**
 * Moves settings to another dataset, where they follow their columns by name and type. A column
 * with no counterpart is left missing, so the widget asks for one rather than show another number.
 * `oldColumns` is undefined when the old dataset is gone.
 */
export function configForDataset(
  widget: Configured,
  oldColumns: readonly Column[] | undefined,
  columns: readonly Column[],
): ConfigPatch {
  const known = withLostColumns(oldColumns ?? [], widget.config);
  const matchOf = (id: ColumnId | undefined): ColumnId | undefined => {
    const old = known.find((column) => column.id === id);
    return old && counterpart(old, columns)?.id;
  };
  const unmatched = new Set<ColumnId>();
  function follow(id: ColumnId): ColumnId {
    const match = matchOf(id);
    if (!match) unmatched.add(id);
    return match ?? leftBehindId(id);
  }

  const patch = replaceColumns(widget.config, follow);
  const dates = dateColumnUsedBy(widget, oldColumns ?? known);
  if (dates && (matchOf(dates) || widget.config.range)) {
    const moved = { ...widget, config: { ...widget.config, ...patch } };
    Object.assign(patch, keepingDates(follow(dates), moved, columns));
  }
  const lost = known
    .filter(({ id }) => unmatched.has(id))
    .map(({ id, name, type }) => ({ id: leftBehindId(id), name, type }));
  return { ...patch, lostColumns: lost.length > 0 ? lost : null };
}

/** Whether a dataset has none of the columns that a widget uses, so that no question is left. */
export function isUnrelated(
  widget: Configured,
  oldColumns: readonly Column[],
  columns: readonly Column[],
): boolean {
  const used = oldColumns.filter(({ id }) => columnsUsedBy(widget, oldColumns).includes(id));
  return used.length > 0 && !used.some((column) => counterpart(column, columns));
}

export function freshConfig(
  widget: Configured & { kind: WidgetKind },
  { columns, sample }: DatasetSample,
): ConfigPatch {
  const cleared = Object.keys(widget.config).map((key) => [key, null]);
  return { ...Object.fromEntries(cleared), ...newWidget(widget.kind, columns, sample).config };
}

/** Keeps the question that a widget asks, as far as the other kind can ask it. */
export function configForKind(
  widget: Configured,
  kind: WidgetKind,
  { columns, sample, metrics }: DatasetSample,
): ConfigPatch {
  const { version, ...defaults } = newWidget(kind, columns, sample).config;
  const missing = Object.entries(defaults).filter(([key]) => !(key in widget.config));
  const patch: ConfigPatch = { ...Object.fromEntries(missing), ...measuresOf(widget), version };
  const isTime = (column: unknown): boolean =>
    columns.some(({ id, type }) => id === column && isTemporal(type));
  // Only a pivot can divide its second column into steps of time.
  const splitBy = kind !== 'pivot' && isTime(widget.config.splitBy) ? null : widget.config.splitBy;
  if (splitBy === null) patch.splitBy = null;
  if (isTime(widget.config.groupBy) && SPECS[kind].groupsByCategory) {
    Object.assign(patch, {
      groupBy: splitBy ?? defaults.groupBy ?? null,
      splitBy: null,
    });
  }
  const changed = { ...widget, kind, config: { ...widget.config, ...patch } };
  const { problem } = readConfig(changed);
  return {
    ...patch,
    ...(problem?.cause === 'bad-config' && problem.repair),
    ...keepingDates(dateColumnUsedBy(widget, columns, metrics), changed, columns, metrics),
  };
}

/** Names the column that ranges have applied to, if a changed widget would choose another. */
function keepingDates(
  dateColumn: ColumnId | undefined,
  changed: Configured,
  columns: readonly Column[],
  metrics?: readonly ListedMetric[],
): ConfigPatch {
  return dateColumn && dateColumn !== dateColumnUsedBy(changed, columns, metrics)
    ? { dateColumn }
    : {};
}

/** Some kinds take one measure and others a list. */
function measuresOf(widget: Configured): WidgetConfig {
  const { measure, measures } = readConfig(widget).widget?.config ?? {};
  if (Array.isArray(measures)) return { measures, measure: measures[0] as unknown };
  return measure ? { measure, measures: [measure] } : {};
}
