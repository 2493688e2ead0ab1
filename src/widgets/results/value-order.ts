// The order and colours of a column's values: those that it was given, or else those that are evident.
import {
  type Column,
  type OrderedValue,
  VALUE_COLOURS,
  type ValueColour,
} from '../../model/column.ts';
import type { Cell } from '../../model/row.ts';

/** Each step has its spellings, parted by spaces, and may have a colour after a colon. */
const SCALES = [
  'mon monday, tue tues tuesday, wed wednesday, thu thur thurs thursday, fri friday, sat saturday, sun sunday',
  `jan january, feb february, mar march, apr april, may, jun june, jul july, aug august,
   sep sept september, oct october, nov november, dec december`,
  `none:grey, lowest verylow trivial:sky, low minor:blue, medium med normal moderate:yellow,
   high major:orange, veryhigh highest severe:pink, urgent critical:red, blocker emergency:purple`,
  'xxs, xs, s small, m medium, l large, xl, xxl',
  'stronglydisagree, disagree, neutral, agree, stronglyagree',
  'verydissatisfied, dissatisfied, neutral, satisfied, verysatisfied',
  'verypoor, poor, fair, good, verygood, excellent',
  'green:green, amber:orange, yellow:yellow, red:red',
  `new lead, prospect prospecting, contacted, discovery, qualified qualify qualification, demo,
   proposal, negotiation, contract, won closedwon:green, lost closedlost:grey`,
  'applied, screen screened screening, interview interviewed, offer offered, hired, rejected',
  'backlog, new todo, open, inprogress, inreview review, resolved solved, done closed',
].map((scale) =>
  scale.split(',').map((step) => {
    const [names = '', colour] = step.trim().split(':');
    return { names: names.split(' '), colour: colour as ValueColour | undefined };
  }),
);

/** "1. Lead", "P2" and "Stage 10": the same words before a number. */
const NUMBERED = /^(\D{0,12}?)(\d+)(?![\d.,:/-]*\d)/;
/** So few values may be in a scale by chance, or be codes. */
const MOST_NUMBERED = 12;

function stepOf(value: string, scale: (typeof SCALES)[number]): number {
  const name = value.toLowerCase().replaceAll(/[\s_.-]/g, '');
  return scale.findIndex(({ names }) => names.includes(name));
}

function onScale(texts: string[], weekStart: number): OrderedValue[] | undefined {
  for (const scale of SCALES) {
    const turn = scale === SCALES[0] ? weekStart - 1 : 0;
    const placed = texts.map((value) => ({ value, step: stepOf(value, scale) }));
    if (placed.some(({ step }) => step < 0)) continue;
    const place = (step: number): number => (step - turn + scale.length) % scale.length;
    return placed
      .toSorted((a, b) => place(a.step) - place(b.step))
      .map(({ value, step }) => ({ value, colour: scale[step]!.colour }));
  }
  return undefined;
}

function byNumber(texts: string[]): OrderedValue[] | undefined {
  const numbered = texts.map((value) => ({ value, parts: NUMBERED.exec(value) }));
  const lead = numbered[0]?.parts?.[1];
  const isRank = /^(|[pq]|(stage|step|level|tier|phase|week|sev) ?)$/i.test(lead ?? 'none');
  if (!isRank || texts.length > MOST_NUMBERED) return undefined;
  if (!numbered.every(({ parts }) => parts?.[1] === lead && Number(parts![2]) < 100))
    return undefined;
  return numbered
    .toSorted((a, b) => Number(a.parts![2]) - Number(b.parts![2]))
    .map(({ value }) => ({ value }));
}

/** Nothing unless all of these values are of one known scale. */
export function evidentOrder(keys: readonly Cell[], weekStart: number): OrderedValue[] | undefined {
  const texts = [...new Set(keys)].filter((key) => typeof key === 'string');
  return texts.length > 0 ? (onScale(texts, weekStart) ?? byNumber(texts)) : undefined;
}

/** The same for the largest scale that has over half of them, without the others. */
export function mostlyEvidentOrder(
  keys: readonly Cell[],
  weekStart: number,
): OrderedValue[] | undefined {
  const texts = keys.filter((key) => typeof key === 'string');
  const [most = []] = SCALES.map((scale) =>
    texts.filter((text) => stepOf(text, scale) >= 0),
  ).toSorted((a, b) => b.length - a.length);
  return evidentOrder(most.length > texts.length / 2 ? most : texts, weekStart);
}

export function valueOrder(
  { type, values }: Column,
  keys: readonly Cell[],
  weekStart: number,
): OrderedValue[] | undefined {
  if (type !== 'text') return undefined;
  return values?.length ? values : evidentOrder(keys, weekStart);
}

/** Groups whose values are not listed keep their order, after the others. */
export function inOrder<G extends { key: Cell }>(
  groups: readonly G[],
  order: readonly OrderedValue[],
): G[] {
  const places = new Map<Cell, number>(order.map(({ value }, place) => [value, place]));
  const placeOf = ({ key }: G): number => places.get(key) ?? order.length;
  return groups.toSorted((a, b) => placeOf(a) - placeOf(b));
}

/** The places in the palette of the values that have a colour. */
export function slotsOf(order: OrderedValue[] = []): Map<Cell, number> {
  return new Map(
    order.flatMap(({ value, colour }) =>
      colour && VALUE_COLOURS.includes(colour) ? [[value, VALUE_COLOURS.indexOf(colour)]] : [],
    ),
  );
}
