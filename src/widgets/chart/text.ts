/** Of the chart's font size, for ticks and value labels. */
export const LABEL_SIZE = 0.86;

const NARROW = /[ .,:;'|!ijlrtfI()-]/;
const WIDE = /[mwMW%@\u2e80-\u{10ffff}]/u;

/** An estimate in em for Inter: measuring in the DOM would force a layout for every label. */
export function textWidth(text: string): number {
  let width = 0;
  for (const character of text) {
    if (NARROW.test(character)) width += 0.33;
    else if (WIDE.test(character)) width += 0.96;
    else width += /\p{Ll}/u.test(character) ? 0.58 : 0.66;
  }
  return width;
}

/** In pixels, for labels in a chart whose font size is `em`. */
export function widestLabel(labels: readonly string[], em: number): number {
  return Math.max(0, ...labels.map(textWidth)) * LABEL_SIZE * em;
}

/** The room that a value label needs. */
export function labelSize(text: string, em: number): [width: number, height: number] {
  return [widestLabel([text], em) + 0.15 * em, em];
}

export function shortenLabel(label: string, pixels: number, em: number): string {
  if (widestLabel([label], em) <= pixels) return label;
  const characters = Array.from(label).slice(0, 80);
  while (characters.length > 1 && widestLabel([`${characters.join('')}…`], em) > pixels)
    characters.pop();
  return `${characters.join('').trimEnd()}…`;
}
