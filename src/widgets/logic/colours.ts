import { COLOUR_SLOTS, colourSlot } from '../../ui/colour-slot.ts';

export const OTHER_COLOUR = 'var(--series-other)';

/** The palette's first colours are its clearest; the rest serve only once these are taken. */
const FAVOURITES = 5;

/** A wall runs for months while categories come and go. */
const MAX_REMEMBERED = 2000;

const slotsByColumn = new Map<string, Map<string, number>>();
let remembered = 0;

export function seriesColour(slot: number): string {
  return `var(--series-${(slot % COLOUR_SLOTS) + 1})`;
}

function knownSlots(columnName: string): Map<string, number> {
  if (remembered > MAX_REMEMBERED) {
    slotsByColumn.clear();
    remembered = 0;
  }
  const slots = slotsByColumn.get(columnName) ?? new Map<string, number>();
  slotsByColumn.set(columnName, slots);
  return slots;
}

function freeSlot(name: string, inChart: Set<number>, elsewhere: Set<number>): number {
  const first = colourSlot(name, FAVOURITES);
  const slots = Array.from({ length: COLOUR_SLOTS }, (_, step) =>
    step < FAVOURITES ? (first + step) % FAVOURITES : step,
  );
  const free = slots.filter((slot) => !inChart.has(slot));
  return free.find((slot) => !elsewhere.has(slot)) ?? free[0] ?? first;
}

/**
 * Colours one chart's categories. A name asks for the colour of its hash, so browsers agree.
 * One that finds it taken moves to a free colour, and the page remembers that, so the category
 * keeps it in other charts and after a filter has removed its rival.
 */
export function colourCategories<Category extends { label: string; key: unknown; other?: true }>(
  columnName: string,
  categories: readonly Category[],
): (Category & { colour: string })[] {
  const isGrey = ({ key, other }: Category): boolean =>
    other ?? (key === null && !categories.some((it) => it.other));
  const slots = knownSlots(columnName);
  const names = new Set(
    categories
      .filter((it) => !isGrey(it))
      .map((it) => it.label)
      .toSorted(),
  );
  const inChart = new Set<number>();
  const unplaced: string[] = [];

  for (const name of names) {
    const slot = slots.get(name);
    if (slot === undefined || inChart.has(slot)) unplaced.push(name);
    else inChart.add(slot);
  }
  for (const name of unplaced) {
    const slot = freeSlot(name, inChart, new Set(slots.values()));
    if (!slots.has(name)) remembered += 1;
    slots.set(name, slot);
    inChart.add(slot);
  }
  return categories.map((it) => ({
    ...it,
    colour: isGrey(it) ? OTHER_COLOUR : seriesColour(slots.get(it.label) ?? 0),
  }));
}
