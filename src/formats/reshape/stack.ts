import { LIMITS } from '../../model/limits.ts';
import { quote, tooManyColumns } from '../errors.ts';
import { derivedGrid, type RawRow } from '../grid.ts';
import { nameKey } from '../names.ts';
import { positionsIn, sourcesOf, type Frame } from '../table/frame.ts';
import { bodyOf } from '../table/scan.ts';
import type { Notice } from '../types.ts';
import { besidesTotal, hasTotalWord, SUMMARY_TITLE } from '../values/labels.ts';

export interface Layer {
  name: string;
  frame: Frame;
}

/** The position of each of a frame's columns, by what other frames may call it. */
function columnsOf(frame: Frame): Map<string, number> {
  const sources = sourcesOf(frame);
  const columns = new Map<string, number>();
  for (const at of positionsIn(frame)) {
    const key = nameKey(sources[at]!);
    columns.set(columns.has(key) ? `${key}\n${at}` : key, at);
  }
  return columns;
}

/** The largest group of layers that have most of their columns in common. */
export function alike<T extends Layer>(layers: T[]): T[] {
  const keys = layers.map(({ frame }) => [...columnsOf(frame).keys()]);
  const groups = keys.map((own) =>
    layers.filter((_, at) => {
      const shared = keys[at]!.filter((key) => own.includes(key)).length;
      return shared * 2 > Math.max(own.length, keys[at]!.length);
    }),
  );
  const size = (group: T[]): number => group.reduce((sum, it) => sum + it.frame.rows.length, 0);
  return groups.toSorted((a, b) => b.length - a.length || size(b) - size(a))[0] ?? [];
}

function* noticesOf({ name, frame }: Layer, missing: string[]): Generator<Notice> {
  for (const notice of frame.notices) {
    if (notice.code !== 'other-sheets') yield { ...notice, message: `${name}: ${notice.message}` };
  }
  if (missing.length > 0) {
    const message = `${name} has no column ${missing.map(quote).join(' or ')}, so its rows are blank there.`;
    yield { code: 'reshaped', message };
  }
  if (SUMMARY_TITLE.test(name) || (hasTotalWord(name) && besidesTotal(name) === '')) {
    const message = `${quote(name)} was stacked with the others. If it sums them up, it is counted twice.`;
    yield { code: 'totals-row', message, option: 'sheets' };
  }
}

/** One frame under another, matched by their columns' names, after a column of the layers' names. */
export function stack(layers: Layer[], nameColumn: string): Frame {
  const columns = layers.map(({ frame }) => columnsOf(frame));
  const headings = new Map<string, string>();
  for (const [at, { frame }] of layers.entries()) {
    const sources = sourcesOf(frame);
    for (const [key, position] of columns[at]!) {
      if (!headings.has(key)) headings.set(key, sources[position]!);
    }
  }
  if (headings.size >= LIMITS.columns) throw tooManyColumns(1);
  const keys = [...headings.keys()];

  let count = 0;
  const placed = layers.map((layer, at) => {
    const start = count;
    count += layer.frame.rows.length;
    return { ...layer, start, positions: keys.map((key) => columns[at]!.get(key) ?? -1) };
  });
  const locate = (at: number): (typeof placed)[number] & { index: number } => {
    const layer = placed.findLast(({ start }) => start <= at)!;
    return { ...layer, index: layer.frame.rows[at - layer.start]! };
  };
  const grid = derivedGrid(
    count,
    (at) => {
      const { frame, index } = locate(at);
      return frame.grid.line(index);
    },
    (at): RawRow => {
      const { name, frame, index, positions } = locate(at);
      const row = frame.grid.row(index) ?? [];
      return [name, ...positions.map((position) => row[position])];
    },
  );

  const across = <T>(read: (frame: Frame, position: number) => T): T[][] => [
    [],
    ...keys.map((_, at) => placed.map(({ frame, positions }) => read(frame, positions[at]!))),
  ];
  const names = [...headings.values()];
  const isTaken = keys.includes(nameKey(nameColumn));
  return {
    ...bodyOf(grid, 0),
    grid,
    headings: [isTaken ? `${nameColumn} (2)` : nameColumn, ...names],
    formats: across((frame, at) => frame.formats?.[at]).map((all) => all.find(Boolean)),
    units: across((frame, at) => [...(frame.units?.[at] ?? [])]).map((all) => new Set(all.flat())),
    declared: layers.every(({ frame }) => frame.declared) ? layers[0]?.frame.declared : undefined,
    numberStyle: layers.every(({ frame }) => frame.numberStyle === layers[0]?.frame.numberStyle)
      ? layers[0]?.frame.numberStyle
      : undefined,
    sparse: layers.every(({ frame }) => frame.sparse),
    notices: placed.flatMap((layer) => [
      ...noticesOf(
        layer,
        names.filter((_, at) => layer.positions[at] === -1),
      ),
    ]),
    // One answer serves every layer.
    questions: layers
      .flatMap(({ frame }) => frame.questions)
      .filter((it, at, all) => all.findIndex(({ option }) => option === it.option) === at),
    placeOf(at, position) {
      const { frame, index, positions } = locate(at);
      return frame.placeOf(index, Math.max(positions[position - 1] ?? 0, 0));
    },
  };
}
