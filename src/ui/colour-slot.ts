/** How many `--series-N` and `--person-N` colours the theme has. */
export const COLOUR_SLOTS = 8;

/** A slot from 0 up that depends on the text alone (FNV-1a), so every browser picks the same. */
export function colourSlot(text: string, slots = COLOUR_SLOTS): number {
  let hash = 0x811c9dc5;
  for (const character of text) hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193);
  return (hash >>> 16) % slots;
}

/** A CSS colour for a person's avatar, cursor and selection. It carries `--on-accent` text. */
export function personColour(personId: string): string {
  return `var(--person-${colourSlot(personId) + 1})`;
}
