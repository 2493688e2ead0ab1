import { dequal } from 'dequal';
import { counterpart } from '../../../client/boards/narrowing.ts';
import type { Column, ColumnId } from '../../../model/column.ts';
import type { Row } from '../../../model/row.ts';
import type { ConfigPatch, StoredWidget, WidgetConfig } from '../../../widgets/contract.ts';
import { columnsUsedBy, readWidget } from '../../../widgets/read-widget.ts';
import { newWidget, type WidgetKind } from '../../../widgets/specs.ts';

type Configured = StoredWidget & { config: WidgetConfig };

export interface DatasetSample {
  columns: readonly Column[];
  sample: readonly Row[];
}

/** These hold people's data, which may happen to look like a column's id. */
const DATA_KEYS = new Set(['value', 'values']);

/** The settings that change when some columns take the place of others. */
export function replaceColumns(
  config: WidgetConfig,
  replacements: ReadonlyMap<ColumnId, ColumnId>,
): ConfigPatch {
  function replace(value: unknown): unknown {
    if (typeof value === 'string') return replacements.get(value) ?? value;
    if (Array.isArray(value)) return value.map(replace);
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, it]) => [key, DATA_KEYS.has(key) ? it : replace(it)]),
    );
  }
  return Object.fromEntries(
    Object.entries(config)
      .map(([key, value]) => [key, replace(value)] as const)
      .filter(([key, value]) => !dequal(value, config[key])),
  );
}

/**
 * Every dataset numbers its columns from c1, so settings cannot simply move to another. They
 * follow the columns by name where all have a counterpart, and otherwise start afresh.
 */
export function configForDataset(
  widget: Configured & { kind: WidgetKind },
  oldColumns: readonly Column[] | undefined,
  { columns, sample }: DatasetSample,
): ConfigPatch {
  const replacements = new Map<ColumnId, ColumnId>();
  for (const old of oldColumns ?? []) {
    const match = counterpart(old, columns);
    if (match) replacements.set(old.id, match.id);
  }
  if (oldColumns && columnsUsedBy(widget).every((id) => replacements.has(id))) {
    return replaceColumns(widget.config, replacements);
  }
  const cleared = Object.keys(widget.config).map((key) => [key, null]);
  return { ...Object.fromEntries(cleared), ...newWidget(widget.kind, columns, sample).config };
}

/** Keeps the question that a widget asks, as far as the other kind can ask it. */
export function configForKind(
  widget: Configured,
  kind: WidgetKind,
  { columns, sample }: DatasetSample,
): ConfigPatch {
  const { version, ...defaults } = newWidget(kind, columns, sample).config;
  const missing = Object.entries(defaults).filter(([key]) => !(key in widget.config));
  const patch = { ...Object.fromEntries(missing), ...measuresOf(widget), version };
  const changed = { ...widget, kind, config: { ...widget.config, ...patch } };
  return { ...patch, ...readWidget(changed, columns).problem?.repair };
}

/** Some kinds take one measure and others a list. */
function measuresOf(widget: Configured): WidgetConfig {
  const { measure, measures } = readWidget(widget, undefined).widget?.config ?? {};
  if (Array.isArray(measures)) return { measures, measure: measures[0] as unknown };
  return measure ? { measure, measures: [measure] } : {};
}
