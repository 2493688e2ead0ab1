import { useEffect, useEffectEvent, type ReactNode } from 'react';
import { formatCell, formatCount, formatNumber } from '../../model/format.ts';
import type { RowsResult, SummaryResult } from '../../model/result.ts';
import type { Page, ViewProps } from '../contract.ts';
import { findColumn } from '../labels/columns.ts';
import { valueFormatter } from '../labels/format-value.ts';
import { Measured, type Box } from '../parts/Measured.tsx';
import { NoRows } from '../parts/NoRows.tsx';
import { Pager } from '../parts/Pager.tsx';
import { usePaging } from '../parts/use-paging.ts';
import { describeMeasure, measureDisplay } from '../questions/measure.ts';
import { findSelected, nameMarks } from '../results/groups.ts';
import { reductionNote } from '../results/plot.ts';
import { highlightOf, measureField } from './highlight.ts';
import { rowsThatFit, Sheet } from './Sheet.tsx';
import { shownColumns, TOTALS_LABEL, type TableConfig } from './spec.ts';

type TableProps<Result> = ViewProps<TableConfig> & { result: Result; box: Box };

export function View(props: ViewProps<TableConfig>): ReactNode {
  const result = props.results.main;
  if (!result || result.kind === 'points' || result.kind === 'palette') return null;
  if (result.rowCount === 0) return <NoRows {...props} />;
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
  box,
}: TableProps<RowsResult>): ReactNode {
  const total = onPage ? result.rowCount : result.rows.length;
  const note =
    total < result.rowCount
      ? `The first ${formatNumber(total)} of ${formatCount(result.rowCount, 'row')}`
      : undefined;
  const paging = usePaging(total, rowsThatFit(box, result.rowCount, false), mode);
  const { offset, limit } = paging;
  const askFor = useEffectEvent((page: Page) => onPage?.(page));
  useEffect(() => askFor({ offset, limit }), [offset, limit]);

  const first = onPage ? 0 : offset;
  const shown = shownColumns(config, columns);
  const rows = result.rows.slice(first, first + limit).map(([id, cells]) => ({
    id,
    cells: shown.map((column) => ({
      text: formatCell(cells[column.id], column, calendar.timeZone),
      status: highlightOf(cells[column.id] ?? null, column.id, config.highlights),
    })),
  }));
  return (
    <Sheet
      columns={shown.map(({ name, type }) => ({ label: name, numeric: type === 'number' }))}
      rows={rows}
      box={box}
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
  const groups = nameMarks(result, config, columns, calendar).filter((group) => !group.empty);
  const chosen = groups[findSelected(groups, selected)];
  const paging = usePaging(groups.length, rowsThatFit(box, groups.length, config.totals), mode);

  const measures = config.measures.map((measure, index) => {
    const display = measureDisplay(measure, columns);
    const total = config.totals ? [result.totals[index]] : [];
    const values = [...total, ...groups.map((group) => group.values[index])];
    return {
      label: describeMeasure(measure, columns),
      numeric: display.type === 'number',
      field: measureField(measure),
      show: valueFormatter(display, values, calendar.timeZone),
    };
  });
  const rows = groups.slice(paging.offset, paging.offset + paging.limit).map((group) => ({
    ...group,
    chosen: group === chosen,
    cells: [
      { text: group.label },
      ...measures.map(({ show, field }, index) => ({
        text: show(group.values[index]),
        status: highlightOf(group.values[index] ?? null, field, config.highlights),
      })),
    ],
  }));
  const totals = config.totals
    ? [TOTALS_LABEL, ...measures.map(({ show }, index) => show(result.totals[index]))]
    : undefined;

  return (
    <Sheet
      columns={[{ label: column.name, numeric: false }, ...measures]}
      rows={rows}
      totals={totals}
      box={box}
      mode={mode}
      onChoose={onChoose}
    >
      <Pager {...paging} mode={mode} note={reductionNote(result)} />
    </Sheet>
  );
}
