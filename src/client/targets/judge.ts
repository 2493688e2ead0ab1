import type { Clock } from '../../model/calendar.ts';
import type { QuotasResult } from '../../model/quotas.ts';
import type { QueryProblem, Result } from '../../model/result.ts';
import type { Results, WidgetConfig } from '../../widgets/contract.ts';
import { summaryOf } from '../../widgets/results/groups.ts';
import type { Doubt } from '../boards/doubt.ts';
import type { TargetPlan } from './plan.ts';
import { Standings } from './standings.ts';

const NO_QUOTAS: QuotasResult = { kind: 'quotas', quotas: [], incompleteRows: 0, rowCount: 0 };

/** What a widget draws, once its goal or target has been applied or withheld. */
interface Judged {
  results: Results;
  doubt?: Doubt;
  config?: WidgetConfig;
}

export function withheld(results: Results, why: Omit<Judged, 'results'> | undefined): Judged {
  const main = summaryOf(results);
  if (!why || !main) return { results };
  return { ...why, results: { ...results, main: { ...main, isUnjudged: true } } };
}

/** `results` answer the plan's queries, and `quotas` that of its sheet, if it has one. */
export function againstTarget(
  plan: TargetPlan,
  results: Results,
  quotas: Result | QueryProblem | undefined,
  clock: Clock,
): Judged {
  const { soFar: _soFar, extent: _extent, top: _top, ...drawn } = results;
  const sheet = quotas?.kind === 'quotas' ? quotas : NO_QUOTAS;
  const { main, doubt } = new Standings(plan, results, sheet, clock).join();
  const fault = quotas?.kind === 'problem' && {
    note: 'The target needs attention',
    detail: quotas.message,
    remedy: { dataset: plan.sheet!.id },
  };
  return { results: { ...drawn, main }, doubt: fault || doubt };
}
