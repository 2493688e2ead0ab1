// Each kind of widget in words and simple bars, from what a screen would be sent of it.
import type { Calendar } from '../../model/calendar.ts';
import { divide } from '../../model/decimal.ts';
import { formatCell, formatCount, formatNumber } from '../../model/format.ts';
import type { Section } from '../../model/message.ts';
import type { PublishedDrawing, PublishedWidget } from '../../model/publication.ts';
import type { Compared, Mark } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';
import { FIGURE_LABELS } from '../../model/standing.ts';
import type { WidgetData } from '../../widgets/contract.ts';
import { funnelOf } from '../../widgets/funnel/stages.ts';
import { findColumn, heading } from '../../widgets/labels/columns.ts';
import { formatMovement } from '../../widgets/labels/comparison.ts';
import { startsAfter } from '../../widgets/labels/format-bucket.ts';
import {
  asNumber,
  formatShare,
  formatShort,
  valueFormatter,
} from '../../widgets/labels/format-value.ts';
import { describeStanding, formatFigure } from '../../widgets/labels/standing.ts';
import { comparedWith } from '../../widgets/number/compared-with.ts';
import { numberVerdict } from '../../widgets/number/spec.ts';
import { pivotTable } from '../../widgets/pivot/table.ts';
import { progressOf, progressVerdict } from '../../widgets/progress/spec.ts';
import { describeMeasure, measureDisplay, type Display } from '../../widgets/questions/measure.ts';
import { dateColumnOf } from '../../widgets/questions/row-selection.ts';
import { isCumulative, type SeriesConfig } from '../../widgets/questions/series-spec.ts';
import { shownFigures } from '../../widgets/questions/target.ts';
import { readConfig } from '../../widgets/read-config.ts';
import { isListed, movementOf } from '../../widgets/results/compared.ts';
import { nameMarks, summaryOf } from '../../widgets/results/groups.ts';
import { buildPlot, sumOf } from '../../widgets/results/plot.ts';
import type { ConfigOf, WidgetKind } from '../../widgets/specs.ts';
import { shownColumns } from '../../widgets/table/spec.ts';
import { oneLine } from '../destinations/text.ts';

const LISTED_ROWS = 8;
/** As many as fit on a phone. */
const LISTED_COLUMNS = 5;
const LONGEST_CELL = 60;

type Data<Config> = WidgetData<Config> & Pick<PublishedDrawing, 'boardRange'> & { now: number };
type Body = Omit<Section, 'title' | 'notes'> & { notes?: (string | false | undefined)[] };

/** A kind that words cannot stand in for has none. */
const BODIES: { [Kind in WidgetKind]: ((data: Data<ConfigOf<Kind>>) => Body) | undefined } = {
  number: numberBody,
  progress: progressBody,
  line: chartBody,
  area: chartBody,
  bar: chartBody,
  donut: rankingBody,
  funnel: funnelBody,
  leaderboard: rankingBody,
  table: tableBody,
  pivot: pivotBody,
  scatter: undefined,
  text: undefined,
  image: undefined,
};

export function sectionOf(
  { title, drawing, problem, late }: PublishedWidget,
  calendar: Calendar,
  now: number,
): Section | undefined {
  if (!drawing) return { title, notes: [problem ?? ''] };
  const { widget } = readConfig(drawing);
  const bodyOf = widget && (BODIES[widget.kind] as ((data: Data<unknown>) => Body) | undefined);
  if (!bodyOf) return undefined;
  const { notes = [], ...body } = bodyOf({ ...drawing, config: widget.config, calendar, now });
  const isEmpty = !body.figure && !body.bars?.length && !body.table?.rows.length;
  const all = [
    ...(isEmpty ? ['No rows'] : notes),
    drawing.note,
    drawing.isPartlyFiltered && 'Some of the board’s filters do not apply',
    drawing.doubt,
    late && `Late: ${late.parts ?? late.dataset}, ${late.text}`,
  ];
  return { title, ...(!isEmpty && body), notes: all.filter((it) => typeof it === 'string') };
}

function describeChange(
  comparison: Compared | undefined,
  index: number,
  display: Display,
): string | undefined {
  const movement = movementOf(comparison, index);
  if (!movement) return undefined;
  if (movement.difference === 0) return 'Unchanged';
  return `${movement.difference > 0 ? '▲' : '▼'} ${formatMovement(movement, display)}`;
}

function numberBody({
  config,
  columns,
  results,
  calendar,
  boardRange,
}: Data<ConfigOf<'number'>>): Body {
  const { totals, standing, comparison, period, comparedWith: recorded } = summaryOf(results)!;
  const [value] = totals;
  const display = measureDisplay(config.measure, columns, config.format);
  const show = (cell: Cell | undefined): string =>
    valueFormatter(display, [cell], calendar.timeZone)(cell);
  const change = describeChange(comparison, 0, display);
  const { type } = findColumn(columns, dateColumnOf(config, columns));
  const earlier =
    recorded ??
    (period &&
      comparedWith(config.range ?? boardRange, period, type, calendar, config.compareWith));
  // Rows dated later are in the figure but not in the comparison.
  const soFar = comparison?.current[0] === value ? '' : `${show(comparison?.current[0])} so far, `;
  return {
    figure: show(value),
    verdict: numberVerdict({ config, columns, results, calendar }),
    notes: [
      standing &&
        describeStanding(standing, shownFigures(config), (it) => formatShort(it, display)),
      change && `${soFar}${change} ${earlier}`,
      value === null && 'No values to measure',
    ],
  };
}

function progressBody({ config, columns, results, calendar }: Data<ConfigOf<'progress'>>): Body {
  const { totals, standing } = summaryOf(results)!;
  const value = progressOf(totals[0], config.measure);
  if (value === null) return {};
  const display = measureDisplay(config.measure, columns, config.format);
  const show = (amount: number): string =>
    valueFormatter(display, [amount], calendar.timeZone)(amount);
  const { goal = standing?.target } = config;
  const verdict = progressVerdict({ config, columns, results, calendar });
  const share = goal !== undefined && goal > 0 ? divide(value, goal) : undefined;
  const pace = verdict?.pace;
  return {
    figure: show(value),
    verdict: verdict?.status === 'neutral' ? undefined : verdict,
    bars:
      share === undefined
        ? undefined
        : [
            {
              label: '',
              value: `${formatShare(share)} of ${show(goal!)}`,
              share: Math.min(Math.max(share, 0), 1),
            },
          ],
    notes: [
      pace &&
        `${formatShort(pace.expected, display)} expected by now, heading for ${formatShort(pace.projected, display)}`,
    ],
  };
}

function barsOf(entries: { label: string; value: string; size: number | null }[]): Section['bars'] {
  const largest = Math.max(0, ...entries.map(({ size }) => size ?? 0)) || 1;
  return entries.map(({ label, value, size }) => ({
    label: oneLine(label, LONGEST_CELL),
    value,
    share: Math.max(size ?? 0, 0) / largest,
  }));
}

/** With no count, since the widget may itself show only its top ones. */
function firstGroups({ length }: unknown[]): string | false {
  return length > LISTED_ROWS && `The first ${LISTED_ROWS}; the board has more`;
}

function shownOf(count: number, noun: string, which = 'first'): string | false {
  return count > LISTED_ROWS && `The ${which} ${LISTED_ROWS} of ${formatCount(count, noun)}`;
}

function chartBody(data: Data<SeriesConfig>): Body {
  const { config, columns, results, calendar, now } = data;
  const result = summaryOf(results)!;
  const { series, points, unit, goal, note } = buildPlot(data, result, 'even');
  const begun = points.filter(
    ({ key }) => !unit || !startsAfter(String(key), now, calendar.timeZone),
  );
  if (begun.every(({ values }) => sumOf(values) === null)) return {};

  const listed = unit ? begun.slice(-LISTED_ROWS) : begun.slice(0, LISTED_ROWS);
  const formatters = series.map(({ display }, index) =>
    valueFormatter(
      display,
      listed.map(({ values }) => values[index]),
      calendar.timeZone,
    ),
  );
  const shared = {
    verdict: goal?.verdict?.status === 'neutral' ? undefined : goal?.verdict,
    notes: [
      isCumulative(config) && 'A running total',
      goal?.value !== undefined &&
        `${config.goal === undefined ? 'Target' : 'Goal'} ${formatShort(goal.value, series[0]!.display)}`,
      unit ? shownOf(begun.length, unit, 'last') : firstGroups(begun),
      series.length >= LISTED_COLUMNS &&
        `The first ${LISTED_COLUMNS - 1} of ${formatNumber(series.length)} series`,
      note,
    ],
  };
  if (series.length === 1) {
    const entries = listed.map(({ label, values: [size = null] }) => ({
      label,
      size,
      value: formatters[0]!(size),
    }));
    return { ...shared, bars: barsOf(entries) };
  }
  return {
    ...shared,
    table: tableOf(
      [heading(findColumn(columns, config.groupBy)), ...series.map(({ label }) => label)],
      listed.map(({ label, values }) => [
        label,
        ...values.map((it, index) => formatters[index]!(it)),
      ]),
      (index) => index > 0,
    ),
  };
}

function rankingBody({
  config,
  columns,
  results,
  calendar,
}: Data<Pick<ConfigOf<'leaderboard'>, 'measure' | 'format' | 'groupBy' | 'rankBy'>>): Body {
  const groups = nameMarks(summaryOf(results)!, config, columns, calendar);
  const listed = groups.slice(0, LISTED_ROWS);
  const display = measureDisplay(config.measure, columns, config.format);
  const show = valueFormatter(
    display,
    listed.map(({ values }) => values[0]),
    calendar.timeZone,
  );
  const { rankBy } = config;
  const figure = rankBy ?? 'percent';
  const entries = listed.map(({ label, values: [value], standing }) => ({
    label,
    size:
      rankBy && listed.some((it) => it.standing) ? (standing?.[rankBy] ?? null) : asNumber(value),
    value:
      show(value) +
      (standing?.[figure] === undefined ? '' : ` · ${formatFigure(standing, figure, show)}`),
  }));
  const hasStandings = listed.some(({ standing }) => standing?.[figure] !== undefined);
  return {
    bars: barsOf(entries),
    notes: [
      hasStandings && `Each with its ${FIGURE_LABELS[figure].toLowerCase()}`,
      firstGroups(groups),
    ],
  };
}

function funnelBody(data: Data<ConfigOf<'funnel'>>): Body {
  const { stages, overall, display, notes } = funnelOf(data, summaryOf(data.results)!);
  const show = valueFormatter(
    display,
    stages.map(({ value }) => value),
    data.calendar.timeZone,
  );
  const entries = stages.map(({ label, value, conversion }) => ({
    label,
    size: value,
    value: show(value) + (conversion === undefined ? '' : ` · ${formatShare(conversion)}`),
  }));
  return {
    bars: barsOf(entries),
    notes: [overall !== undefined && `${formatShare(overall)} from first to last`, ...notes],
  };
}

/** Its last columns, since those are the latest and the total. */
function pivotBody(data: Data<ConfigOf<'pivot'>>): Body {
  const { levels, columns, rows, total, display, notes } = pivotTable(
    data,
    summaryOf(data.results)!,
  );
  if (rows.length === 0) return {};
  const last = <Item>(items: Item[]): Item[] => items.slice(1 - LISTED_COLUMNS);
  const listed = [...rows.slice(0, LISTED_ROWS), ...(total ? [total] : [])];
  const show = valueFormatter(
    display,
    listed.flatMap(({ cells }) => last(cells)),
    data.calendar.timeZone,
  );
  return {
    table: tableOf(
      [levels.join(' › '), ...last(columns).map(({ tick }) => tick)],
      listed.map(({ label, parent, cells }) => [
        parent ? `${parent} › ${label}` : label,
        ...last(cells).map(show),
      ]),
      (index) => index > 0,
    ),
    notes: [
      firstGroups(rows),
      columns.length >= LISTED_COLUMNS &&
        `The last ${LISTED_COLUMNS - 1} of ${formatCount(columns.length, 'column')}`,
      ...notes,
    ],
  };
}

function tableOf(
  head: string[],
  rows: string[][],
  isNumeric: (index: number) => boolean,
): Section['table'] {
  const fitted = (cells: string[]): string[] =>
    cells.slice(0, LISTED_COLUMNS).map((it) => oneLine(it, LONGEST_CELL));
  return {
    head: fitted(head),
    rows: rows.map(fitted),
    isNumeric: fitted(head).map((_, index) => isNumeric(index)),
  };
}

function tableBody({ config, columns, results, calendar }: Data<ConfigOf<'table'>>): Body {
  const { timeZone } = calendar;
  const { main } = results;
  if (main?.kind === 'rows') {
    const shown = shownColumns(config, columns);
    const rows = main.rows
      .slice(0, LISTED_ROWS)
      .map(([, cells]) => shown.map((column) => formatCell(cells[column.id], column, timeZone)));
    return {
      table: tableOf(shown.map(heading), rows, (index) => shown[index]!.type === 'number'),
      notes: [shownOf(Math.min(main.rowCount, config.topRows ?? Infinity), 'row')],
    };
  }

  const result = summaryOf(results)!;
  const groups = nameMarks(result, config, columns, calendar).filter(isListed);
  const total =
    config.totals && groups.length > 0
      ? [{ ...result, key: null, label: 'All', values: result.totals }]
      : [];
  const listed: (Mark & { label: string })[] = [...groups.slice(0, LISTED_ROWS), ...total];
  const measured = config.measures.flatMap((measure, index): [string, (mark: Mark) => string][] => {
    const display = measureDisplay(measure, columns);
    const show = valueFormatter(
      display,
      listed.map(({ values }) => values[index]),
      timeZone,
    );
    const all: [string, ((mark: Mark) => string) | false][] = [
      [describeMeasure(measure, columns), ({ values }) => show(values[index])],
      [
        FIGURE_LABELS.percent,
        index === result.targeted && (({ standing }) => formatFigure(standing, 'percent', show)),
      ],
      [
        'Change',
        Boolean(result.comparison) &&
          (({ comparison }) => describeChange(comparison, index, display) ?? show(null)),
      ],
    ];
    return all.flatMap(([label, text]) => (text ? [[label, text]] : []));
  });
  return {
    table: tableOf(
      [heading(findColumn(columns, config.groupBy)), ...measured.map(([label]) => label)],
      listed.map((mark) => [mark.label, ...measured.map(([, text]) => text(mark))]),
      (index) => index > 0,
    ),
    notes: [firstGroups(groups)],
  };
}
