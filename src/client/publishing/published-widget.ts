import type { Widget } from '../../model/board.ts';
import type { Calendar } from '../../model/calendar.ts';
import type { Column } from '../../model/column.ts';
import type { Filter } from '../../model/filter.ts';
import type { Audience, PublishedDrawing, PublishedWidget } from '../../model/publication.ts';
import type { Measure } from '../../model/query.ts';
import type { Result } from '../../model/result.ts';
import type { Results } from '../../widgets/contract.ts';
import { COUNT, describeMeasure, mapMeasures } from '../../widgets/questions/measure.ts';
import { dateColumnOf, rowSelectionSchema } from '../../widgets/questions/row-selection.ts';
import { withShownPalette } from '../../widgets/results/colours.ts';
import { withPublicNotes } from '../boards/notes.ts';
import { rangeNote } from '../boards/question.ts';
import { isBare, type Drawing, type Problem } from '../boards/widget-state.ts';

const NEEDS_ATTENTION = 'This widget needs an editor’s attention.';
export const BEYOND_FILTER = 'This link’s filters do not apply here, so it is left out.';
export const LOST_FILTER = 'One of the board’s filters needs an editor’s attention.';

/** Why a link leaves a widget out. */
export type Withheld = typeof BEYOND_FILTER | typeof LOST_FILTER;

export interface AnsweredWidget {
  widget: Widget;
  title: string;
  answer: Drawing | Problem | Withheld;
  late?: PublishedWidget['late'];
  selected?: Filter;
}

/** A widget as an audience gets it: all that its frame and its view draw, and nothing else. */
export function publishedWidget(
  { widget, title, answer, late, selected }: AnsweredWidget,
  { kind: audience }: Audience,
  calendar: Calendar,
): PublishedWidget {
  const { id, x, y, w, h, kind, config, dataset_id } = widget;
  const frame = { id, x, y, w, h, title };
  if (typeof answer === 'string') return { ...frame, problem: answer };
  // A problem's own message may quote a formula or a column that is not shown.
  if ('cause' in answer) return { ...frame, problem: NEEDS_ATTENTION };

  const isOutside = audience === 'share';
  const results = audience === 'members' ? answer.results : withPublicNotes(answer.results);
  return {
    ...frame,
    isBare: isBare(widget) || undefined,
    drawing: { ...drawnPart({ ...answer, results }, calendar), selected },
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

  const { filter: _filter, dateColumn: _dateColumn, ...chosen } = config;
  const shown = mapMeasures(chosen, (it) => drawnMeasure(it, columns, 'measures' in config));
  const used = spec.usedColumns(shown);
  // A metric goes by its own name, and not by its column's.
  const named = spec.usedColumns(
    mapMeasures(chosen, (it) => (it.label ? COUNT : drawnMeasure(it, columns, false))),
  );
  const dateColumn =
    spec.needs === 'dataset'
      ? dateColumnOf({ ...rowSelectionSchema.parse(config), ...config }, columns)
      : undefined;
  return {
    kind,
    config: { ...shown, dateColumn, version: spec.version },
    columns: columns
      .filter(({ id }) => id === dateColumn || used.includes(id))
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
    doubt: drawing.doubt?.note,
  };
}

/**
 * A measure without its conditions and its makings. A list of measures is put into words, so each
 * of those takes its words along. One on its own never is.
 */
function drawnMeasure(measure: Measure, columns: readonly Column[], isNamed: boolean): Measure {
  const {
    filter,
    inputs: _inputs,
    isRate: _isRate,
    dates: _dates,
    stored: _stored,
    label: own,
    ...drawn
  } = measure;
  const hasWords = own !== undefined || filter !== undefined || measure.op === 'share';
  const label = isNamed && hasWords ? describeMeasure(measure, columns) : undefined;
  if (drawn.op === 'share') return { ...drawn, label, where: { all: [] } };
  return drawn.op === 'formula' ? { ...drawn, label, formula: '' } : { ...drawn, label };
}

/** Views ask only whether a summary has any rows. */
function withoutRowCounts(results: Results): Results {
  const withoutCount = (result: Result | undefined): Result | undefined =>
    result?.kind === 'summary' ? { ...result, rowCount: Math.min(result.rowCount, 1) } : result;
  return Object.fromEntries(Object.entries(results).map(([name, it]) => [name, withoutCount(it)]));
}
