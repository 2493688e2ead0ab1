import type { Grid, ParsedFile } from '../grid.ts';
import { uniqueNames } from '../names.ts';
import type { NumberStyle } from '../options.ts';
import type { Misfit, Notice, Question } from '../types.ts';
import type { Body } from './scan.ts';

/** Rows of data under their headings, not yet typed. Each reshaping makes one from another. */
export interface Frame extends Body, Pick<ParsedFile, 'formats' | 'units' | 'declared' | 'sparse'> {
  grid: Grid;
  /** The decimal mark, if only the table's sums show it. */
  numberStyle?: NumberStyle;
  headings: string[];
  notices: Notice[];
  questions: Question[];
  /** Where the file has a cell of the grid. */
  placeOf: (index: number, position: number) => Pick<Misfit, 'sheet' | 'row' | 'line' | 'position'>;
}

/** A name for each column, by which options refer to it. */
export function sourcesOf({ headings, profiles }: Frame): string[] {
  const length = Math.max(headings.length, profiles.length);
  return uniqueNames(Array.from({ length }, (_, position) => headings[position] ?? ''));
}

/** The positions of the columns that have a heading or a value. */
export function positionsIn(frame: Frame): number[] {
  return [...sourcesOf(frame).keys()].filter(
    (at) => frame.headings[at] || frame.profiles[at]?.count,
  );
}
