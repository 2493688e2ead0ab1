import { add, divide } from '../../model/decimal.ts';
import { isAdditive } from '../../model/measure.ts';
import type { SummaryResult } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';
import type { ChosenMark, WidgetData } from '../contract.ts';
import { findColumn } from '../labels/columns.ts';
import { asNumber, formatShort } from '../labels/format-value.ts';
import { measureDisplay, type Display } from '../questions/measure.ts';
import { nameGroups } from '../results/groups.ts';
import type { FunnelConfig } from './spec.ts';

export const LIKE_AN_EXIT = /lost|cancel|churn|reject|disqualif|abandon|withdr/i;

export interface Stage {
  key: Cell;
  label: string;
  mark: ChosenMark;
  value: number | null;
  /** Its share of the stage before, where that is a conversion. */
  conversion?: number;
}

/** All that a funnel draws, exports and mails. */
export interface Funnel {
  stages: Stage[];
  /** From the first stage to the last. */
  overall?: number;
  display: Display;
  notes: string[];
}

export function funnelOf(
  { config, columns, calendar }: WidgetData<FunnelConfig>,
  result: SummaryResult,
): Funnel {
  const { measure, exits } = config;
  const column = findColumn(columns, config.groupBy);
  const display = measureDisplay(measure, columns, config.format);
  const counts = isAdditive(measure) || measure.op === 'distinct';
  const order = result.stages?.keys;
  const present = result.marks.map(({ key }) => key);
  const groups = nameGroups(
    [...new Set([...(order ?? []), ...present])].map((key) => ({ key })),
    column,
    calendar.timeZone,
  ).map((group): Stage => ({
    ...group,
    value: asNumber(result.marks[present.indexOf(group.key)]?.values[0]) ?? (counts ? 0 : null),
  }));
  // A value with no place in the order is no stage either: it would be taken for the last.
  const isStage = ({ key }: Stage): boolean =>
    key !== null &&
    (order?.includes(key) ?? true) &&
    !(exits?.includes(key) ?? LIKE_AN_EXIT.test(String(key)));
  const own = groups.filter(isStage);
  const left = groups.filter((it) => !isStage(it) && present.includes(it.key));
  const isWhole = result.groupCount <= result.marks.length;
  const addsUp = config.passed && isAdditive(measure) && order !== undefined && isWhole;
  // Nothing says how far a lost deal got, only that it began.
  const begun = addsUp && result.stages?.hasStart ? left.filter(({ key }) => key !== null) : [];

  const reached = own.map((stage, index): Stage => {
    if (!addsUp) return stage;
    const counted = [...own.slice(index), ...(index === 0 ? begun : [])];
    return {
      ...stage,
      value: counted.reduce((sum, it) => add(sum, it.value ?? 0), 0),
      mark: {
        label: `Reached ${stage.label}`,
        filter: { column: column.id, op: 'in', values: counted.map(({ key }) => key) },
      },
    };
  });
  const share = (part: Stage | undefined, whole: Stage | undefined): number | undefined =>
    part?.value != null && whole?.value && part.value >= 0 && part.value <= whole.value
      ? divide(part.value, whole.value)
      : undefined;
  const widens = reached.some(
    (it, index) => Number(it.value) > (reached[index - 1]?.value ?? Infinity),
  );
  const converts = order && counts && !widens;
  const notes = [
    addsUp && 'Each stage counts those beyond it',
    widens && 'A stage is larger than the one before, so these are not conversions',
    !order && 'The stages have no order yet, so each has its own rows and no conversion',
    !isWhole && `The ${result.marks.length} largest only, each with its own rows`,
    ...left.map(
      (it) =>
        `${it.label} ${formatShort(it.value ?? 0, display)}, ${begun.includes(it) ? 'in the first stage only' : 'left out'}`,
    ),
  ];
  return {
    stages: reached.map((it, index) => ({
      ...it,
      conversion: converts ? share(it, reached[index - 1]) : undefined,
    })),
    overall: converts && reached.length > 2 ? share(reached.at(-1), reached[0]) : undefined,
    display,
    notes: notes.filter((note) => typeof note === 'string'),
  };
}
