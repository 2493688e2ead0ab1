export const FRAME_MS = 1000 / 60;
/** Long enough for the largest dataset on a slow machine. */
export const PATIENCE_MS = 3 * 60_000;

function percentile(values: number[], percent: number) {
  const sorted = values.toSorted((a, b) => a - b);
  const place = ((sorted.length - 1) * percent) / 100;
  const [below, above] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  return below + (above - below) * (place % 1);
}

export const mean = (values: number[]) => values.reduce((sum, it) => sum + it) / values.length;
export const median = (values: number[]) => percentile(values, 50);
export const p95 = (values: number[]) => percentile(values, 95);

export async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Takes samples from each side in turn, so that a slow spell of the machine hits them all. */
export async function interleaved<Sample>(count: number, sides: (() => Promise<Sample>)[]) {
  const samples = sides.map((): Sample[] => []);
  for (let turn = 0; turn < count; turn++) {
    for (const [index, side] of sides.entries()) samples[index].push(await side());
  }
  return samples;
}

export const counted = (count: number) => count.toLocaleString('en-US');
