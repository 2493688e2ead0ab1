import * as z from 'zod/mini';
import type { Column, ColumnId } from '../../model/column.ts';
import { type Sort, sortSchema } from '../../model/query.ts';
import type { Cell, Row } from '../../model/row.ts';
import type { Page, WidgetSpec } from '../contract.ts';
import { findColumn } from '../labels/columns.ts';
import { comparisonSchema } from '../questions/comparison.ts';
import {
  groupedTitle,
  groupingOf,
  groupQuery,
  groupSchema,
  isComparable,
  measuresSchema,
  rankSchema,
  topSchema,
} from '../questions/grouping.ts';
import { COUNT } from '../questions/measure.ts';
import {
  columnsUsed,
  selectionQuery,
  rowSelectionSchema,
  widgetFilter,
} from '../questions/row-selection.ts';
import { figuresSchema, rankBySchema, targetSchema } from '../questions/target.ts';
import { withoutTotals } from '../results/groups.ts';
import { highlightSchema, measureField } from './highlight.ts';

const FIRST_PAGE = { offset: 0, limit: 20 };
const PUBLISHED_CHARACTERS = { table: 100_000, cell: 1000 };
const COLUMNS_BY_DEFAULT = 8;

/** With `groupBy` it lists groups and their measures; without, rows. */
const schema = z.object({
  ...rowSelectionSchema.shape,
  ...groupSchema.shape,
  ...rankSchema.shape,
  ...comparisonSchema.shape,
  ...targetSchema.shape,
  ...figuresSchema.shape,
  ...rankBySchema.shape,
  measures: measuresSchema.shape.measures,
  totals: z._default(z.boolean(), true),
  columns: z.optional(z.array(z.string())),
  sort: z.optional(sortSchema),
  /** Keeps only this many rows, from the top of their order. */
  topRows: z.optional(topSchema),
  highlights: z._default(z.array(highlightSchema), []),
});
export type TableConfig = z.infer<typeof schema>;

export function shownColumns(config: TableConfig, columns: readonly Column[]): Column[] {
  return (
    config.columns?.map((id) => findColumn(columns, id)) ?? columns.slice(0, COLUMNS_BY_DEFAULT)
  );
}

function inValueOrder(sort: Sort, columns: readonly Column[]): Sort {
  const { type, values } = findColumn(columns, sort.column);
  return type === 'text' && values ? { ...sort, order: values.map(({ value }) => value) } : sort;
}

function within({ offset, limit }: Page, top = Infinity): Page {
  return { offset, limit: Math.max(Math.min(limit, top - offset), 0) };
}

/** As many of the rows as fit in one message, each with only these cells. */
function shownCells(rows: Row[], ids: ColumnId[]): Row[] {
  const kept: Row[] = [];
  let characters = 0;
  for (const [id, cells] of rows) {
    const shown = Object.entries(cells).filter(([column]) => ids.includes(column));
    const row: Row = [
      id,
      Object.fromEntries(shown.map(([column, cell]) => [column, shortened(cell)])),
    ];
    characters += JSON.stringify(row).length;
    if (characters > PUBLISHED_CHARACTERS.table && kept.length > 0) break;
    kept.push(row);
  }
  return kept;
}

function shortened(cell: Cell | undefined): Cell | undefined {
  const isLong = typeof cell === 'string' && cell.length > PUBLISHED_CHARACTERS.cell;
  return isLong ? `${Array.from(cell).slice(0, PUBLISHED_CHARACTERS.cell).join('')}…` : cell;
}

export const tableSpec: WidgetSpec<TableConfig> = {
  label: 'Table',
  description: 'Rows, or groups with totals',
  needs: 'dataset',
  size: { w: 8, h: 7 },
  minSize: { w: 3, h: 4 },
  schema,
  version: 1,
  defaults: () => ({}),
  unfinished: ({ groupBy, columns }) =>
    !groupBy && columns?.length === 0 ? 'Choose the columns to show.' : undefined,
  title: (config, columns) =>
    config.groupBy ? groupedTitle(config.measures, config, columns) : 'Records',
  queries: (config, columns, scope) => ({
    main: config.groupBy
      ? {
          kind: 'summary',
          measures: config.measures,
          compare: isComparable(groupingOf(config.groupBy, config, columns))
            ? config.compareWith
            : undefined,
          ...groupQuery(config, columns),
          ...selectionQuery(config, columns, scope),
        }
      : {
          kind: 'rows',
          filter: widgetFilter(config, columns, scope),
          sort: config.sort && [inValueOrder(config.sort, columns)],
          ...within(scope.page ?? FIRST_PAGE, config.topRows),
        },
  }),
  usedColumns: (config) =>
    config.groupBy
      ? columnsUsed(config, config.measures, [config.groupBy])
      : columnsUsed(config, [], [...(config.columns ?? []), config.sort?.column]),
  measures: ({ groupBy, measures }) => (groupBy ? measures : []),
  targeting: ({ measures, totals }) => ({ measures: measures.length, hasTotal: totals }),
  drawnPart({ config, columns, results }) {
    const { sort: _sort, columns: _columns, ...rest } = config;
    if (results.main?.kind !== 'rows') {
      // A field spells out its measure's filter, so each is named by its place instead.
      const measures = config.measures.map((measure, index) => ({ ...measure, id: String(index) }));
      const highlights = config.measures.flatMap((measure, index) =>
        config.highlights
          .filter(({ field }) => field === measureField(measure))
          .map((rule) => ({ ...rule, field: String(index) })),
      );
      return {
        config: { ...rest, measures, highlights },
        results: config.totals ? results : withoutTotals(results),
      };
    }
    const ids = shownColumns(config, columns).map(({ id }) => id);
    const highlights = config.highlights.filter(({ field }) => ids.includes(field));
    return {
      config: { ...rest, measures: [COUNT], columns: ids, highlights },
      results: { main: { ...results.main, rows: shownCells(results.main.rows, ids) } },
    };
  },
};
