import { LIMITS } from '../../model/limits.ts';
import { checkCell, tooManyColumns } from '../errors.ts';
import { textOf, type Grid, type ParsedFile } from '../grid.ts';
import { uniqueNames } from '../names.ts';
import type { ReadOptions } from '../options.ts';
import type { OnProgress } from '../types.ts';
import { chooseRows, corrected, rowNumber } from './choices.ts';
import type { Frame } from './frame.ts';
import { findSections, withHeadsLabels, type Sections } from './groups.ts';
import { findHeader, type Header } from './header.ts';
import { headerNotices, rowNotices } from './row-notices.ts';
import { bodyOf, scanGrid, type Scan, type ScanOptions } from './scan.ts';

/** A parsed sheet or file, and what it is called. */
export interface NamedSheet {
  parsed: ParsedFile;
  /** Set in a stack. */
  name?: string;
  fileName?: string;
}

/** A sheet whose header and rows of data have been found. */
export interface Sheet extends NamedSheet {
  /** With the corrections. */
  grid: Grid;
  header: Header;
  scan: Scan;
  /** The rows that the options leave out or put back, by index, and whether each is kept. */
  chosen: Map<number, boolean>;
  /** The sections that its rows are in, and whether they were made a column. */
  sections?: Sections & { source: string; isColumn: boolean };
  frame: Frame;
}

/** Each parsed file's last scan, which holds until the header or what is left out changes. */
const scans = new WeakMap<ParsedFile, { key: string; scan: Scan }>();

async function scanOnce(
  parsed: ParsedFile,
  header: Header,
  { keepTotals = false, keepFootnotes = false, numberStyle }: ScanOptions,
  onProgress?: OnProgress,
): Promise<Scan> {
  const options = { keepTotals, keepFootnotes, numberStyle };
  const key = JSON.stringify([header, options]);
  const last = scans.get(parsed);
  if (last?.key === key) return last.scan;
  const scan = await scanGrid(parsed, header, options, onProgress);
  scans.set(parsed, { key, scan });
  return scan;
}

function headingsOf({ grid, names }: ParsedFile, header: Header): string[] {
  if (names || header.row === undefined) return names ?? [];
  const headings = header.names ?? Array.from(grid.row(header.row) ?? [], textOf);
  if (headings.findLastIndex(Boolean) >= LIMITS.columns)
    throw tooManyColumns(grid.line(header.row));
  for (const heading of headings) checkCell(heading, grid.line(header.row));
  return headings.slice(0, LIMITS.columns);
}

export async function readSheet(
  named: NamedSheet,
  options: ReadOptions,
  onProgress?: OnProgress,
): Promise<Sheet> {
  const { name } = named;
  const parsed = corrected(
    named.parsed,
    options.corrections?.filter((it) => it.sheet === name),
  );
  const { grid } = parsed;
  const header: Header = parsed.names
    ? { bodyStart: 0 }
    : findHeader(parsed, parsed.declared ? { headerRow: 1, ...options } : options);
  const headings = headingsOf(parsed, header);
  const scan = await scanOnce(parsed, header, options, onProgress);

  const choices = options.rows?.filter((it) => it.sheet === undefined || it.sheet === name) ?? [];
  const { chosen, rows, notices } = chooseRows(parsed, header, scan.rows, choices);
  const found = (parsed.names ?? parsed.declared) ? undefined : findSections(grid, scan);
  const source = uniqueNames([...headings, 'Section']).at(-1) ?? '';
  const sections = found && {
    ...found,
    source,
    isColumn: options.fillDown?.includes(source) ?? false,
  };
  const labelled = withHeadsLabels(grid, scan);
  const { profiles } = rows === scan.rows && labelled === grid ? scan : bodyOf(labelled, rows);
  const isUnchosen = (index: number): boolean => !chosen.has(index);
  const detectedHeader = !parsed.names && options.headerRow === undefined;
  const frame: Frame = {
    grid: labelled,
    rows,
    profiles,
    headings,
    formats: parsed.formats,
    units: parsed.units,
    declared: parsed.declared,
    sparse: parsed.sparse,
    notices: [
      ...(parsed.notices ?? []),
      ...(detectedHeader ? headerNotices(grid, header) : []),
      ...rowNotices(grid, scan, isUnchosen),
      ...notices,
    ],
    questions: parsed.questions ?? [],
    placeOf: (index, position) => ({
      sheet: name,
      row: rowNumber(parsed, index),
      line: grid.line(index),
      position,
    }),
  };
  return { ...named, grid, header, scan, chosen, sections, frame };
}
