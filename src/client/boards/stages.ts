import { allOf } from '../../model/filter.ts';
import type { Results } from '../../widgets/contract.ts';
import type { FunnelConfig } from '../../widgets/funnel/spec.ts';
import { findColumn } from '../../widgets/labels/columns.ts';
import { summaryOf } from '../../widgets/results/groups.ts';
import { mostlyEvidentOrder, slotsOf } from '../../widgets/results/value-order.ts';
import { admits } from './admits.ts';
import type { Question } from './question.ts';

/**
 * Gives a funnel its stages in order. They are those of the whole dataset, whatever the board's
 * filters: a rep with nothing at the first stage has still begun there.
 */
export function withStages(
  { config, columns }: Pick<Question, 'config' | 'columns'>,
  { everyStage, ...results }: Results,
  weekStart: number,
): Results {
  const { groupBy, filter } = config as FunnelConfig;
  const main = summaryOf(results);
  const column = findColumn(columns, groupBy);
  const known = everyStage?.kind === 'summary' ? everyStage.marks.map(({ key }) => key) : [];
  if (!main) return results;
  if (column.type === 'number') {
    const keys = known.filter((key) => key !== null);
    return { main: { ...main, stages: { keys, hasStart: true } } };
  }

  const order = column.values?.length ? column.values : mostlyEvidentOrder(known, weekStart);
  if (!order) return results;
  const kept = order.filter(({ value }) => admits(allOf(filter), { column: column.id, value }));
  const stages = { keys: kept.map(({ value }) => value), hasStart: kept[0] === order[0] };
  return { main: { ...main, stages }, markColours: { kind: 'palette', slots: [...slotsOf(kept)] } };
}
