import { GRID_COLUMNS } from '../contract.ts';
import type { WidgetDraft } from '../specs.ts';
import type { Plan } from './plan.ts';
import { recordDrafts } from './record-drafts.ts';
import { seriesDrafts } from './series-drafts.ts';

export interface PlacedWidget extends WidgetDraft {
  x: number;
  y: number;
}

const MAX_FIGURES = 4;
const HEIGHTS = { bareFigures: 2, figures: 3, charts: 6, table: 7 };

/** The board that a first import gets. */
export function starterWidgets(plan: Plan): PlacedWidget[] {
  const { figures, charts, table } = seriesDrafts(plan) ?? recordDrafts(plan);
  const hasSparklines = plan.dateColumn && figures.some(({ config }) => config.sparkline);
  // Three bands have the shape of a wall screen; more would shrink its text.
  const bands = [
    {
      widgets: figures.slice(0, MAX_FIGURES),
      h: hasSparklines ? HEIGHTS.figures : HEIGHTS.bareFigures,
    },
    { widgets: charts.slice(0, 2), h: HEIGHTS.charts },
    { widgets: [charts[2], table].filter((it) => it !== undefined), h: HEIGHTS.table },
  ];

  let y = 0;
  return bands.flatMap(({ widgets, h }) => {
    const placed = placeBand(widgets, y, h);
    if (placed.length > 0) y += h;
    return placed;
  });
}

/** Fills the width: evenly, except that of a pair, the kind that needs less takes a third. */
function placeBand(widgets: WidgetDraft[], y: number, h: number): PlacedWidget[] {
  const [left, right] = widgets;
  const uneven = widgets.length === 2 && left && right && left.w !== right.w;
  let x = 0;
  return widgets.map((widget) => {
    const narrower = uneven && widget.w === Math.min(left.w, right.w);
    const w = uneven ? (narrower ? 4 : 8) : GRID_COLUMNS / widgets.length;
    x += w;
    return { ...widget, x: x - w, y, w, h };
  });
}
