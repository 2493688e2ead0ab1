import type * as z from 'zod/mini';
import type { Column } from '../model/column.ts';
import { areaSpec } from './area/spec.ts';
import { barSpec } from './bar/spec.ts';
import type { Size, WidgetConfig, WidgetSpec } from './contract.ts';
import { donutSpec } from './donut/spec.ts';
import { funnelSpec } from './funnel/spec.ts';
import { imageSpec } from './image/spec.ts';
import { leaderboardSpec } from './leaderboard/spec.ts';
import { lineSpec } from './line/spec.ts';
import { numberSpec } from './number/spec.ts';
import { pivotSpec } from './pivot/spec.ts';
import { progressSpec } from './progress/spec.ts';
import { scatterSpec } from './scatter/spec.ts';
import { tableSpec } from './table/spec.ts';
import { textSpec } from './text/spec.ts';

const specs = {
  number: numberSpec,
  line: lineSpec,
  area: areaSpec,
  bar: barSpec,
  donut: donutSpec,
  scatter: scatterSpec,
  funnel: funnelSpec,
  progress: progressSpec,
  leaderboard: leaderboardSpec,
  table: tableSpec,
  pivot: pivotSpec,
  text: textSpec,
  image: imageSpec,
};

export type WidgetKind = keyof typeof specs;
export type ConfigOf<Kind extends WidgetKind> = z.infer<(typeof specs)[Kind]['schema']>;

export const SPECS: Record<WidgetKind, WidgetSpec> = specs;
export const WIDGET_KINDS = Object.keys(specs).filter(isWidgetKind);

export function isWidgetKind(kind: string): kind is WidgetKind {
  return Object.hasOwn(specs, kind);
}

/** A widget that is ready to store, but for its place and its dataset or image. */
export interface WidgetDraft extends Size {
  kind: WidgetKind;
  title: string;
  config: WidgetConfig;
}

export function draftWidget<Kind extends WidgetKind>(
  kind: Kind,
  config: Partial<ConfigOf<Kind>>,
  columns: readonly Column[],
): WidgetDraft {
  const spec = SPECS[kind];
  const given = Object.entries(config).filter(([, value]) => value !== undefined);
  return {
    kind,
    title: spec.title(spec.schema.parse(config), columns),
    config: { version: spec.version, ...Object.fromEntries(given) },
    ...spec.size,
  };
}
