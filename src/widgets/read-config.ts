import * as z from 'zod/mini';
import type { Column } from '../model/column.ts';
import type { ConfigPatch, StoredWidget, WidgetConfig, WidgetSpec } from './contract.ts';
import { isWidgetKind, SPECS, type WidgetKind } from './specs.ts';

export interface WidgetProblem {
  cause:
    | 'unknown-kind'
    | 'newer-version'
    | 'bad-config'
    | 'no-dataset'
    | 'no-image'
    | 'missing-column'
    | 'bad-metric'
    | 'no-dates'
    | 'unfinished';
  message: string;
  /** Clears the settings at fault and keeps the rest. */
  repair?: ConfigPatch;
  /** The missing column, if it is known what it was. */
  lost?: Column;
  /** The metric at fault. */
  metric?: string;
}

export interface ReadWidget {
  kind: WidgetKind;
  spec: WidgetSpec;
  config: WidgetConfig;
}

/** Draw the widget when there is no problem. Its editor can open whenever there is a `widget`. */
export type CheckedWidget<Widget = ReadWidget> =
  { widget: Widget; problem?: undefined } | { widget?: Widget; problem: WidgetProblem };

const storedConfigSchema = z.catch(z.looseObject({ version: z.catch(z.int(), 1) }), { version: 1 });

export function clearing(keys: readonly string[]): ConfigPatch {
  return Object.fromEntries(keys.map((key) => [key, null]));
}

function withoutNulls(config: WidgetConfig): WidgetConfig {
  return Object.fromEntries(Object.entries(config).filter(([, value]) => value != null));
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
