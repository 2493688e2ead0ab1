import { ALERT_LIMITS, type AlertRule } from '../../model/alert.ts';
import type { Calendar } from '../../model/calendar.ts';
import { formatCount, formatNumber } from '../../model/format.ts';
import type { Measure } from '../../model/query.ts';
import type { Group, Mark } from '../../model/result.ts';
import type { GoalVerdict } from '../../model/standing.ts';
import { findColumn } from '../../widgets/labels/columns.ts';
import { describeFilter, describeRange } from '../../widgets/labels/describe-filter.ts';
import { asNumber, valueFormatter } from '../../widgets/labels/format-value.ts';
import { progressOf, type ProgressConfig } from '../../widgets/progress/spec.ts';
import { describeMeasure, measureDisplay } from '../../widgets/questions/measure.ts';
import type { RowSelection } from '../../widgets/questions/row-selection.ts';
import { isPaced, judgeGoal } from '../../widgets/results/goal.ts';
import { nameGroups, summaryOf } from '../../widgets/results/groups.ts';
import type { Drawing } from '../boards/widget-state.ts';
import type { Finding } from './finding.ts';

/** `text` goes on from the name of what is measured. */
type Judgement = Omit<Finding, 'label'>;
/** Writes an amount so that it cannot be taken for the one that it is set against. */
type Show = (amount: number, against?: number) => string;

const NO_DATA: Judgement = { seen: 'empty', text: 'has no data.', data: { value: null } };

/** A finding for the whole or for each group, or else why there can be none. */
export function judgeValues(
  rule: AlertRule,
  drawing: Drawing,
  knownGroups: Group[],
  calendar: Calendar,
): Map<string, Finding> | string {
  const { spec, config, columns, results } = drawing;
  const [measure] = spec.measures!(config) as [Measure];
  const main = summaryOf(results)!;
  const display = measureDisplay(measure, columns, rule.format);
  const problem = problemOf(rule, drawing, display.type === 'number');
  if (problem) return problem;

  const round = (amount: number): string =>
    valueFormatter(display, [amount], calendar.timeZone)(amount);
  const show: Show = (amount, against = amount) =>
    amount !== against && round(amount) === round(against)
      ? formatNumber(amount, { style: 'bare' })
      : round(amount);

  function judge({ values: [cell], standing }: Pick<Mark, 'values' | 'standing'>): Judgement {
    if (rule.when === 'limit') return againstLimits(asNumber(cell), rule, show);
    const value = progressOf(cell, measure);
    const goal = rule.goal ?? standing?.target;
    if (value === null) return NO_DATA;
    if (goal === undefined) return { ...NO_DATA, text: 'has no target.' };
    const typed = config as ProgressConfig;
    const verdict =
      standing?.verdict ??
      judgeGoal(value, { ...typed, pace: isPaced(typed, measure) }, main.period, calendar);
    return againstGoal(value, goal, verdict, rule, show);
  }

  const { range } = config as RowSelection;
  const dates = range && describeRange(range, calendar.timeZone);
  const rows = rule.filter && describeFilter(rule.filter, columns, calendar.timeZone);
  const scope = [rows, dates && lowered(dates)].filter(Boolean).join(', ');
  const name = describeMeasure(measure, columns) + (scope && ` (${scope})`);
  if (!rule.groupBy) {
    const whole = judge({ values: main.totals, standing: main.standing });
    return new Map([['', { ...whole, label: '', text: `${name} ${whole.text}` }]]);
  }

  const none = [measure.op === 'count' || measure.op === 'distinct' ? 0 : null];
  const groups: Mark[] = [...knownGroups.map(({ key }) => ({ key, values: none })), ...main.marks];
  const named = nameGroups(groups, findColumn(columns, rule.groupBy), calendar.timeZone);
  return new Map(
    named.map(({ id, label, key, ...group }) => {
      const { seen, text, data } = judge(group);
      return [
        id,
        { seen, label, text: `${label}: ${name} ${text}`, data: { group: key, ...data } },
      ];
    }),
  );
}

/** "This month" within a sentence, but not "Mar 3". */
function lowered(dates: string): string {
  return /^(This|Last|Next|Today|Yesterday)/.test(dates) ? dates.toLowerCase() : dates;
}

function problemOf(
  rule: AlertRule,
  { results, doubt, config }: Drawing,
  isNumber: boolean,
): string | undefined {
  const main = summaryOf(results)!;
  if (!isNumber) return 'An alert needs a measure that gives a number.';
  if (main.groupCount > ALERT_LIMITS.groups)
    return `There are more than ${formatCount(ALERT_LIMITS.groups, 'group')}. Narrow the rows.`;
  if (rule.when === 'limit') return undefined;
  if (rule.when === 'reached' && config.direction === 'lower')
    return 'Here lower is better, so there is a limit to stay under and no goal to reach.';
  if (
    rule.when === 'behind' &&
    rule.goal !== undefined &&
    config.direction !== 'lower' &&
    !main.period
  )
    return 'A pace needs a date range, such as this month.';
  if (rule.goal !== undefined)
    return rule.groupBy && 'A typed goal is for the whole. For each group, use a metric’s target.';
  if (main.standing || main.marks.some(({ standing }) => standing)) return undefined;
  return doubt?.detail ?? 'It needs a goal, or a metric that has a target.';
}

function againstLimits(value: number | null, { above, below }: AlertRule, show: Show): Judgement {
  if (value === null) return { ...NO_DATA, data: { value, above, below } };
  const data = { value, above, below };
  const passed = (side: string, limit: number): Judgement => ({
    seen: 'met',
    text: `is ${show(value, limit)}, ${side} the limit of ${show(limit)}.`,
    data: { ...data, limit },
  });
  if (above !== undefined && value > above) return passed('above', above);
  if (below !== undefined && value < below) return passed('below', below);
  const limit = above ?? below;
  if (limit === undefined) return { seen: 'ok', text: `is ${show(value)}.`, data };
  const within =
    above !== undefined && below !== undefined
      ? `within the limits of ${show(below)} and ${show(above)}`
      : `not ${above === undefined ? 'below' : 'above'} the limit of ${show(limit)}`;
  return { seen: 'ok', text: `is ${show(value, limit)}, ${within}.`, data: { ...data, limit } };
}

function againstGoal(
  value: number,
  goal: number,
  verdict: GoalVerdict | undefined,
  { when }: AlertRule,
  show: Show,
): Judgement {
  const isBehind = verdict?.status === 'warning' || verdict?.status === 'bad';
  const isMet = when === 'behind' ? isBehind : verdict?.label === 'Goal reached';
  const expected = verdict?.pace?.expected;
  const pace = expected === undefined ? '' : `, with ${show(expected, value)} expected by now`;
  const judged = verdict ? `: ${verdict.label.toLowerCase()}${pace}` : '';
  return {
    seen: isMet ? 'met' : 'ok',
    text: `is ${show(value, goal)} of ${show(goal)}${judged}.`,
    data: { value, limit: goal, expected },
  };
}
