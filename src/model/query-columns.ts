import type { Column, ColumnId } from './column.ts';
import { conditionsOf, type Filter } from './filter.ts';
import { withInputs } from './formula/references.ts';
import type { Measure, Query } from './query.ts';

/** The columns that a query names; given `columns`, also those behind computed ones. */
export function columnsOfQuery(query: Query, columns: Column[] = []): ColumnId[] {
  const named = [...namedByKind(query), ...columnsOfFilter(query.filter)];
  const ids = named.filter((id) => id !== undefined);
  return withInputs(ids, columns);
}

function namedByKind(query: Query): (ColumnId | undefined)[] {
  switch (query.kind) {
    case 'summary':
      return [
        ...query.measures.flatMap(columnsOfMeasure),
        ...query.groupBy.map(({ column }) => column),
        query.period?.column,
      ];
    case 'points':
      return [query.x, query.y, query.series];
    case 'rows':
      return query.sort?.map(({ column }) => column) ?? [];
  }
}

function columnsOfFilter(filter: Filter | undefined): ColumnId[] {
  return filter ? conditionsOf(filter).map(({ column }) => column) : [];
}

function columnsOfMeasure(measure: Measure): (ColumnId | undefined)[] {
  switch (measure.op) {
    case 'count':
      return [];
    case 'share':
      return columnsOfFilter(measure.where);
    case 'latest':
      return [measure.column, measure.by];
    case 'ratio':
      return [measure.column, measure.per];
    default:
      return [measure.column];
  }
}
