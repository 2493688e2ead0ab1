import type { Cell } from '../../model/row.ts';
import { COLOUR_SLOTS, colourSlot } from '../../ui/colour-slot.ts';
import type { Results } from '../contract.ts';

export const OTHER_COLOUR = 'var(--series-other)';

/** The slots after the series', which a value has only if it is given one: see `VALUE_COLOURS`. */
const MEANINGFUL = ['var(--danger)', 'var(--success)', OTHER_COLOUR];

/** The palette's first colours are its clearest; the rest serve only once these are taken. */
const FAVOURITES = 5;

type Slots = Map<Cell, number>;

export function seriesColour(slot: number): string {
  return MEANINGFUL[slot - COLOUR_SLOTS] ?? `var(--series-${slot + 1})`;
}

/** Gives each key that has no slot yet the one of its hash, or else the next free one. */
function fillSlots(keys: readonly Cell[], slots: Slots): Slots {
  const unplaced = keys.filter((key) => !slots.has(key));
  for (const key of unplaced.toSorted((a, b) => (String(a) < String(b) ? -1 : 1))) {
    const taken = new Set(slots.values());
    const first = colourSlot(String(key), FAVOURITES);
    const preferred = Array.from({ length: COLOUR_SLOTS }, (_, step) =>
      step < FAVOURITES ? (first + step) % FAVOURITES : step,
    );
    slots.set(key, preferred.find((slot) => !taken.has(slot)) ?? first);
  }
  return slots;
}

/** The commonest values share out the colours that no value has been given. */
export function reservedSlots({ palette }: Results, given: Slots = new Map()): [Cell, number][] {
  if (palette?.kind === 'palette') return palette.slots;
  const commonest = palette?.kind === 'summary' ? palette.marks.map(({ key }) => key) : [];
  return [...fillSlots(commonest, given)];
}

/** The same colours, without naming a value that the chart does not show. */
export function withShownPalette(results: Results): Results {
  const { main, palette } = results;
  if (!palette) return results;
  const shown = [
    ...(main?.kind === 'summary' ? [...main.marks, ...main.series].map(({ key }) => key) : []),
    ...(main?.kind === 'points' ? main.points.map(({ series }) => series) : []),
  ];
  const slots = reservedSlots(results).filter(([key]) => shown.includes(key));
  return { ...results, palette: { kind: 'palette', slots } };
}

/** The colour that a mark has been given, for a chart whose marks would otherwise all have one. */
export function givenColour(key: Cell, { markColours }: Results): string | undefined {
  const slot = markColours?.kind === 'palette' ? new Map(markColours.slots).get(key) : undefined;
  return slot === undefined ? undefined : seriesColour(slot);
}

/**
 * Colours one chart's categories. The dataset's commonest ones (see `paletteQuery`) share out the
 * colours whether this chart shows them or not, so every chart, filter and browser agrees on
 * them. Rarer ones take what the chart leaves free.
 */
export function colourCategories<Category extends { key: Cell; other?: true }>(
  categories: readonly Category[],
  results: Results,
): (Category & { colour: string })[] {
  const isGrey = ({ key, other }: Category): boolean =>
    other ?? (key === null && !categories.some((it) => it.other));
  const shown = categories.filter((it) => !isGrey(it)).map(({ key }) => key);
  const reserved = reservedSlots(results).filter(([key]) => shown.includes(key));
  const slots = fillSlots(shown, new Map(reserved));

  return categories.map((it) => ({
    ...it,
    colour: isGrey(it) ? OTHER_COLOUR : seriesColour(slots.get(it.key) ?? 0),
  }));
}
