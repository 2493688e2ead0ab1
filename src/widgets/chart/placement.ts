// Finds room for value labels, clear of every line, bar and other label. All is in pixels.

export type Spot = [x: number, y: number];
/** An unbroken line. */
export type Stroke = Spot[];
export type Rectangle = [topLeft: Spot, bottomRight: Spot];

export interface Label {
  text: string;
  size: [width: number, height: number];
  /** Where its middle may go, the best first. */
  spots: Spot[];
  /** Tried before those: within its own bar. */
  inside?: Spot[];
  isMuted?: boolean;
}

export interface Obstacles {
  strokes: Stroke[];
  rectangles?: Rectangle[];
  /** No label goes outside this. */
  frame: Rectangle;
}

const AXES = [0, 1] as const;

function overlap(a: Rectangle, b: Rectangle): boolean {
  return AXES.every((axis) => a[0][axis] < b[1][axis] && b[0][axis] < a[1][axis]);
}

/** Narrows the part of the segment that is within the rectangle, one axis at a time. */
function crosses(from: Spot, to: Spot, [least, most]: Rectangle): boolean {
  let [enters, leaves] = [0, 1];
  for (const axis of AXES) {
    const length = to[axis] - from[axis] || Number.MIN_VALUE;
    const [a, b] = [(least[axis] - from[axis]) / length, (most[axis] - from[axis]) / length];
    [enters, leaves] = [Math.max(enters, Math.min(a, b)), Math.min(leaves, Math.max(a, b))];
  }
  return enters <= leaves;
}

/** Earlier labels choose first, and one with no free spot is left out. */
export function placeLabels(
  labels: readonly Label[],
  { strokes, rectangles = [], frame }: Obstacles,
): (Label & { spot: Spot; isInside: boolean })[] {
  const taken: Rectangle[] = [];
  const isFree = (box: Rectangle, isInside: boolean): boolean =>
    box[0][1] >= frame[0][1] &&
    box[1][1] <= frame[1][1] &&
    !taken.some((it) => overlap(it, box)) &&
    (isInside || !rectangles.some((it) => overlap(it, box))) &&
    !strokes.some((stroke) =>
      stroke.some((to, index) => crosses(stroke[index - 1] ?? to, to, box)),
    );

  return labels.flatMap((label) => {
    const [halfWidth, halfHeight] = [label.size[0] / 2, label.size[1] / 2];
    const { inside = [], spots } = label;
    for (const [index, [wanted, y]] of [...inside, ...spots].entries()) {
      const isInside = index < inside.length;
      // Labels at the ends move inwards rather than being cut off.
      const x = Math.max(frame[0][0] + halfWidth, Math.min(wanted, frame[1][0] - halfWidth));
      const box: Rectangle = [
        [x - halfWidth, y - halfHeight],
        [x + halfWidth, y + halfHeight],
      ];
      if (!isFree(box, isInside)) continue;
      taken.push(box);
      return { ...label, isInside, spot: [x, y] as Spot };
    }
    return [];
  });
}

/** The runs between a line's gaps. */
export function strokesOf(spots: readonly (Spot | undefined)[]): Stroke[] {
  const strokes: Stroke[] = [[]];
  for (const spot of spots) {
    if (spot) strokes.at(-1)!.push(spot);
    else strokes.push([]);
  }
  return strokes.filter((stroke) => stroke.length > 0);
}

/** With round caps, a stroke of one spot is a dot. */
export function pathOf(strokes: readonly Stroke[]): string {
  return strokes.map((stroke) => `M${stroke.join(' ')}h0`).join('');
}

/** Parts a line into the spots of its whole periods, and the stretches that lead to the others. */
export function partialStrokes(
  spots: readonly (Spot | undefined)[],
  isPartial: (index: number) => boolean,
): { whole: (Spot | undefined)[]; dashed: Stroke[] } {
  const whole = spots.map((spot, index) => (isPartial(index) ? undefined : spot));
  const dashed = spots.flatMap((spot, index) => {
    const next = spots[index + 1];
    return spot && next && !(whole[index] && whole[index + 1]) ? [[spot, next]] : [];
  });
  return { whole, dashed };
}
