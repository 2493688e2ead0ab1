import type { Widget } from '../../model/board.ts';
import type { Calendar } from '../../model/calendar.ts';
import type { Column } from '../../model/column.ts';
import type { Audience, PublishedDrawing, PublishedWidget } from '../../model/publication.ts';
import type { Result } from '../../model/result.ts';
import type { Results, WidgetConfig } from '../../widgets/contract.ts';
import { dateColumnOf, rowSelectionSchema } from '../../widgets/questions/row-selection.ts';
import { withShownPalette } from '../../widgets/results/colours.ts';
import { isBare, rangeNote, type Drawing, type Problem } from '../boards/widget-state.ts';
import { widgetTitle } from '../boards/widget-title.ts';

const NEEDS_ATTENTION = 'This widget needs an editor’s attention.';
export const BEYOND_FILTER = 'This link’s filters do not apply here, so it is left out.';
export const LOST_FILTER = 'One of the board’s filters needs an editor’s attention.';

/** Why a link leaves a widget out. */
export type Withheld = typeof BEYOND_FILTER | typeof LOST_FILTER;

export interface AnsweredWidget {
  widget: Widget;
  columns: readonly Column[] | null;
  answer: Drawing | Problem | Withheld;
  late?: PublishedWidget['late'];
}

/** A widget as an audience gets it: all that its frame and its view draw, and nothing else. */
export function publishedWidget(
  { widget, columns, answer, late }: AnsweredWidget,
  { kind: audience }: Audience,
  calendar: Calendar,
): PublishedWidget {
  const { id, x, y, w, h, kind, config, dataset_id } = widget;
  const frame = { id, x, y, w, h, title: widgetTitle(widget, columns) };
  if (typeof answer === 'string') return { ...frame, problem: answer };
  // A problem's own message may quote a formula or a column that is not shown.
  if ('cause' in answer) return { ...frame, problem: NEEDS_ATTENTION };

  const isOutside = audience === 'share';
  return {
    ...frame,
    isBare: isBare(widget) || undefined,
    drawing: drawnPart(answer, calendar),
    picture: (isOutside ? widget.file_id : widget.storage_key) ?? undefined,
    // A link's visitor is not told the name of a dataset, or of a part.
    late: late && (isOutside ? { parts: late.parts && 'Part of the data', text: late.text } : late),
    settings: audience === 'members' ? { kind, config, dataset_id } : undefined,
  };
}

function drawnPart(drawing: Drawing, calendar: Calendar): PublishedDrawing {
  const { kind, spec, columns, scope, isPartlyFiltered } = drawing;
  const whole = { ...drawing, results: withoutRowCounts(withShownPalette(drawing.results)) };
  const { config, results } = { ...whole, ...spec.drawnPart?.({ ...whole, calendar }) };

  const { filter: _filter, dateColumn: _dateColumn, ...shown } = withoutConditions(config);
  const named = spec.usedColumns(shown);
  const dateColumn =
    spec.needs === 'dataset'
      ? dateColumnOf({ ...rowSelectionSchema.parse(config), ...config }, columns)
      : undefined;
  return {
    kind,
    config: { ...shown, dateColumn, version: spec.version },
    columns: columns
      .filter(({ id }) => id === dateColumn || named.includes(id))
      .map(({ id, name, type, format }) => ({
        id,
        name: named.includes(id) ? name : '',
        type,
        format,
      })),
    results,
    boardRange: scope.range,
    note: rangeNote(drawing, calendar.timeZone),
    isPartlyFiltered: isPartlyFiltered || undefined,
  };
}

/** A widget of one measure never puts it into words, so a share need not say what it counts. */
function withoutConditions(config: WidgetConfig): WidgetConfig {
  const measure = config.measure as { op: string } | undefined;
  return measure?.op === 'share'
    ? { ...config, measure: { ...measure, where: { all: [] } } }
    : config;
}

/** Views ask only whether a summary has any rows. */
function withoutRowCounts(results: Results): Results {
  const withoutCount = (result: Result | undefined): Result | undefined =>
    result?.kind === 'summary' ? { ...result, rowCount: Math.min(result.rowCount, 1) } : result;
  return Object.fromEntries(Object.entries(results).map(([name, it]) => [name, withoutCount(it)]));
}
