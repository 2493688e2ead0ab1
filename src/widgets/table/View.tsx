import { dequal } from 'dequal';
import { useEffect, useEffectEvent, type ReactNode } from 'react';
import { formatCell, formatCount, formatNumber } from '../../model/format.ts';
import type { Mark, RowsResult, SummaryResult } from '../../model/result.ts';
import { FIGURE_LABELS, type Status } from '../../model/standing.ts';
import type { Page, ViewProps } from '../contract.ts';
import { findColumn, heading } from '../labels/columns.ts';
import { comparisonNote, describeBaseline, formatMovement } from '../labels/comparison.ts';
import { valueFormatter } from '../labels/format-value.ts';
import { formatFigure } from '../labels/standing.ts';
import { Measured, type Box } from '../parts/Measured.tsx';
import { NoRows } from '../parts/NoRows.tsx';
import { Pager, PAGER_HEIGHT } from '../parts/Pager.tsx';
import { usePaging } from '../parts/use-paging.ts';
import { describeMeasure, measureDisplay } from '../questions/measure.ts';
import { shownFigures } from '../questions/target.ts';
import { isListed, movementOf } from '../results/compared.ts';
import { findSelected, hasNothingToShow, nameMarks } from '../results/groups.ts';
import { reductionNote } from '../results/plot.ts';
import { TOTALS_LABEL } from './groups-export.ts';
import { highlightOf, measureField, rowHighlightOf } from './highlight.ts';
import { LEAST_ROW_HEIGHT, rowsThatFit, Sheet, type SheetColumn } from './Sheet.tsx';
import { shownColumns, type TableConfig } from './spec.ts';

const SMALLEST_TEXT = 0.6;

type TableProps<Result> = ViewProps<TableConfig> & { result: Result; box: Box };

/** Of a group, or of the total. */
type Figures = Pick<Mark, 'values' | 'comparison' | 'standing'>;

interface GroupColumn extends SheetColumn {
  text: (group: Figures) => string;
  status?: (group: Figures) => Status | undefined;
}

export function View(props: ViewProps<TableConfig>): ReactNode {
  const result = props.results.main;
  if (result?.kind !== 'rows' && result?.kind !== 'summary') return null;
  if (hasNothingToShow(result)) return <NoRows {...props} />;
  return (
    <Measured>
      {(box) =>
        result.kind === 'rows' ? (
          <Records {...props} result={result} box={box} />
        ) : (
          <Groups {...props} result={result} box={box} />
        )
      }
    </Measured>
  );
}

function Records({
  config,
  columns,
  calendar,
  mode,
  onPage,
  result,
  box: room,
}: TableProps<RowsResult>): ReactNode {
  const total = onPage ? Math.min(result.rowCount, config.topRows ?? Infinity) : result.rows.length;
  // On a wall the top rows are there to be seen at once, so the note and then the size of the text give way.
  const needed = (total + 1) * LEAST_ROW_HEIGHT * room.em;
  const mayShrink =
    mode === 'wall' && config.topRows !== undefined && needed * SMALLEST_TEXT <= room.height;
  const box = mayShrink
    ? { ...room, em: room.em * Math.min((0.999 * room.height) / needed, 1) }
    : room;
  const isCrowded = mayShrink && needed + PAGER_HEIGHT * room.em > room.height;
  const note =
    total < result.rowCount && !isCrowded
      ? `The first ${formatNumber(total)} of ${formatCount(result.rowCount, 'row')}`
      : undefined;
  const paging = usePaging(total, rowsThatFit(box, total, false, note !== undefined), mode);
  const { offset, limit } = paging;
  const askFor = useEffectEvent((page: Page) => onPage?.(page));
  useEffect(() => askFor({ offset, limit }), [offset, limit]);

  const first = onPage ? 0 : offset;
  const shown = shownColumns(config, columns);
  const rows = result.rows.slice(first, first + limit).map(([rowId, cells]) => ({
    id: rowId,
    status: rowHighlightOf(
      (field) => (shown.some(({ id }) => id === field) ? cells[field] : null),
      config.highlights,
    ),
    cells: shown.map((column) => ({
      text: formatCell(cells[column.id], column, calendar.timeZone),
      status: highlightOf(cells[column.id] ?? null, column.id, config.highlights),
    })),
  }));
  return (
    <Sheet
      columns={shown.map((it) => ({ label: heading(it), numeric: it.type === 'number' }))}
      rows={rows}
      box={box}
      hasNote={note !== undefined}
      mode={mode}
    >
      <Pager {...paging} offset={result.offset + first} mode={mode} note={note} />
    </Sheet>
  );
}

function Groups({
  config,
  columns,
  calendar,
  mode,
  selected,
  onChoose,
  result,
  box,
}: TableProps<SummaryResult>): ReactNode {
  const column = findColumn(columns, config.groupBy);
  const groups = nameMarks(result, config, columns, calendar).filter(isListed);
  const chosen = groups[findSelected(groups, selected)];
  const hasLaterRows = groups.some(
    (it) => it.comparison && !dequal(it.comparison.current, it.values),
  );
  const note =
    reductionNote(result) ??
    (hasLaterRows ? 'Changes leave out rows dated later' : comparisonNote(result));
  const room = rowsThatFit(box, groups.length, config.totals, note !== undefined);
  const paging = usePaging(groups.length, room, mode);

  const total = { ...result, values: result.totals };
  const baseline = result.comparison && !result.comparison.lacking && config.compareWith;
  const measures = config.measures.flatMap((measure, index): GroupColumn[] => {
    const display = measureDisplay(measure, columns);
    const listed = config.totals ? [total, ...groups] : groups;
    const values = listed.flatMap((it) => [it.values[index], it.comparison?.previous[index]]);
    const show = valueFormatter(display, values, calendar.timeZone);
    const numeric = display.type === 'number';
    const own: GroupColumn = {
      label: describeMeasure(measure, columns),
      numeric,
      text: (group) => show(group.values[index]),
      status: (group) =>
        highlightOf(group.values[index] ?? null, measureField(measure), config.highlights),
    };
    const figures = index === result.targeted ? shownFigures(config) : [];
    // A share of a target has decimals that the values themselves do not need.
    const targets = listed.map((it) => it.standing?.target);
    const showTarget = targets.some((it) => it && it < 100)
      ? valueFormatter(display, [...values, ...targets], calendar.timeZone)
      : show;
    const against = figures.map((figure): GroupColumn => ({
      label: FIGURE_LABELS[figure],
      numeric,
      text: ({ standing }) => formatFigure(standing, figure, showTarget),
      status: ({ standing }) => {
        const status = figure === figures.at(-1) ? standing?.verdict?.status : undefined;
        return status === 'neutral' ? undefined : status;
      },
    }));
    if (!baseline || !numeric) return [own, ...against];
    const change = ({ comparison }: Figures): string => {
      const movement = movementOf(comparison, index);
      if (!movement) return show(null);
      return ['−', '', '+'][Math.sign(movement.difference) + 1] + formatMovement(movement, display);
    };
    return [
      own,
      ...against,
      {
        label: describeBaseline(baseline),
        numeric,
        text: (group) => show(group.comparison?.previous[index]),
      },
      { label: 'Change', numeric, text: change },
    ];
  });
  const fields = config.measures.map(measureField);
  const rows = groups.slice(paging.offset, paging.offset + paging.limit).map((group) => ({
    ...group,
    chosen: group === chosen,
    status: rowHighlightOf((field) => group.values[fields.indexOf(field)], config.highlights),
    cells: [
      { text: group.label },
      ...measures.map(({ text, status }) => ({ text: text(group), status: status?.(group) })),
    ],
  }));
  const totals = config.totals
    ? [TOTALS_LABEL, ...measures.map(({ text }) => text(total))]
    : undefined;

  return (
    <Sheet
      columns={[{ label: heading(column), numeric: false }, ...measures]}
      rows={rows}
      totals={totals}
      box={box}
      hasNote={note !== undefined}
      mode={mode}
      onChoose={onChoose}
    >
      <Pager {...paging} mode={mode} note={note} />
    </Sheet>
  );
}
