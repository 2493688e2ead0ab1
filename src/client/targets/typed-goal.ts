import { dequal } from 'dequal';
import { allOf, conjuncts, type DateRange } from '../../model/filter.ts';
import { natureOf } from '../../model/measure.ts';
import type { WidgetConfig } from '../../widgets/contract.ts';
import type { RowSelection } from '../../widgets/questions/row-selection.ts';
import type { Doubt } from '../boards/doubt.ts';
import type { Question } from '../boards/question.ts';

/**
 * A goal was typed for the widget's own rows. When the board shows fewer of them, or other dates
 * than its usual ones, this gives settings without it, and the reason. The same goes for thresholds
 * that a total must reach. Those that it must stay under hold for any part of it.
 */
export function withoutStrandedGoal(
  { config, scope, queries: { main } }: Question,
  usualRange: DateRange | undefined,
): { config: WidgetConfig; doubt: Doubt } | undefined {
  const { goal, goodAt, badAt, ...rest } = config;
  const typed = goal ?? (config.direction === 'higher' ? (goodAt ?? badAt) : undefined);
  if (main?.kind !== 'summary' || typed === undefined) return undefined;
  const [measure] = main.measures;
  if (!measure || natureOf(measure) === 'level' || measure.op === 'latest') return undefined;

  const { filter, range } = config as RowSelection;
  const own = conjuncts(allOf(filter, measure.filter));
  // What is typed for each mark still holds when some of the marks are picked.
  const isForEach = config.cumulative !== true;
  const picksMarks = (column: string): boolean => isForEach && column === main.groupBy[0]?.column;
  const isFiltered = conjuncts(allOf(scope.filter)).some(
    (it) => !own.some((mine) => dequal(mine, it)) && !('column' in it && picksMarks(it.column)),
  );
  const hasOtherDates =
    !range &&
    main.period &&
    usualRange &&
    !dequal(scope.range, usualRange) &&
    !picksMarks(main.period.column);
  if (!isFiltered && !hasOtherDates) return undefined;

  const cause = isFiltered ? 'this filter' : 'these dates';
  return {
    config: rest,
    doubt: {
      note: `No ${goal === undefined ? 'verdict' : 'goal'} ${isFiltered ? 'under' : 'for'} ${cause}`,
      detail: `A typed number cannot follow ${cause}, so there is no verdict. A metric’s target can.`,
    },
  };
}
