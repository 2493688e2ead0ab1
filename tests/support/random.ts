/** A small seeded generator (a linear congruential one), for tests that cannot shrink anyway. */
export function seededRandom(seed: number) {
  let state = Math.imul(seed, 2654435761) >>> 0;
  const next = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const below = (limit: number) => Math.floor(next() * limit);
  return {
    next,
    below,
    chance: (probability: number) => next() < probability,
    pick: <Item>(items: readonly Item[]) => items[below(items.length)],
  };
}

export type Random = ReturnType<typeof seededRandom>;
