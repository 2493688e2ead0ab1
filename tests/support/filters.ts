/** Groups within groups, each with a condition of its own, so that none can be left out. */
export function nestedFilter(depth: number) {
  const condition = { column: 'c1', op: 'blank' };
  if (depth === 0) return condition;
  return { [depth % 2 ? 'all' : 'any']: [condition, nestedFilter(depth - 1)] };
}
