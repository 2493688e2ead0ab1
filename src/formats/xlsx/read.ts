import { formatCount } from '../../model/format.ts';
import { emptyFile, emptySheet, noSuchSheet, quote } from '../errors.ts';
import { isFilled, type ParsedFile } from '../grid.ts';
import type { ReadOptions } from '../options.ts';
import type { Notice, OnProgress } from '../types.ts';
import { Archive } from './archive.ts';
import { cutTo, declaredIn, withMergedLabels, type SheetTable } from './areas.ts';
import { SheetReader } from './sheet.ts';
import { readTables, readWorkbook, type Sheet, type Workbook } from './workbook.ts';

/** A sheet, or one of the tables on a sheet that has several. */
interface Choice extends Sheet {
  table?: SheetTable;
  sharesSheet: boolean;
}

/** A sheet's first table goes by the sheet's name, and the others by `Sheet: Table`. */
async function choicesIn(archive: Archive, { sheets }: Workbook): Promise<Choice[]> {
  const choices: Choice[] = [];
  for (const sheet of sheets) {
    const [first, ...others] = await readTables(archive, sheet);
    choices.push(
      { ...sheet, table: first, sharesSheet: others.length > 0 },
      ...others.map((table) => ({
        ...sheet,
        name: `${sheet.name}: ${table.name}`,
        table,
        sharesSheet: true,
      })),
    );
  }
  return choices;
}

function candidates(choices: Choice[], name: string | undefined): Choice[] {
  if (name === undefined) return choices.filter(({ hidden }) => !hidden);
  const chosen = choices.find((choice) => choice.name === name);
  if (!chosen)
    throw noSuchSheet(
      name,
      choices.map((choice) => choice.name),
    );
  return [chosen];
}

function* noticesOf(choice: Choice, reader: SheetReader, others: Sheet[]): Generator<Notice> {
  const { uncalculated, merges, barePercents } = reader;
  if (others.length > 0) {
    const message = `Read the sheet ${quote(choice.name)}. The workbook also has ${others.map(({ name }) => quote(name)).join(', ')}.`;
    yield { code: 'other-sheets', message, option: 'sheet' };
  }
  if (choice.table && choice.sharesSheet) {
    const message = `Read the table ${quote(choice.table.name)}, and left out the rest of its sheet, which has another table.`;
    yield { code: 'other-table', message, option: 'sheet' };
  }
  if (uncalculated.length > 0) {
    const message = `${formatCount(uncalculated.length, 'formula')}, from row ${uncalculated[0]}, had no saved result and came in blank. Open the workbook in a spreadsheet program and save it again.`;
    yield { code: 'uncalculated', message };
  }
  if (merges.some(({ top, bottom }) => bottom > top)) {
    const message =
      'A label that is merged down a column was given to each of its rows. A merged amount counts once.';
    yield { code: 'merged-cells', message };
  }
  for (const { line, value } of barePercents.filter((it) => it !== undefined)) {
    const message = `${value} on row ${line} is not shown as a percent, unlike the cells above it, so it is a hundred times ${value}%.`;
    yield { code: 'guess', message };
  }
}

async function readSheet(
  archive: Archive,
  workbook: Workbook,
  { path }: Sheet,
  onProgress?: OnProgress,
): Promise<SheetReader> {
  const reader = new SheetReader(workbook);
  await archive.parse(path, reader, onProgress);
  // Programs that cannot calculate save a zero for every formula.
  const { zero, other } = reader.results;
  if (!workbook.awaitsCalculation || zero === 0 || other > 0) return reader;
  const withoutResults = new SheetReader(workbook, false);
  await archive.parse(path, withoutResults);
  return withoutResults;
}

export async function read(
  bytes: Uint8Array,
  options: ReadOptions,
  onProgress?: OnProgress,
): Promise<ParsedFile> {
  const archive = await Archive.open(bytes);
  const workbook = await readWorkbook(archive);
  const all = await choicesIn(archive, workbook);
  const sheets = all.map(({ name, hidden }) => ({ name, hidden }));
  const choices = candidates(all, options.sheet);

  // A cover sheet has a few lines of text and no columns; it is read only if no table follows.
  let cover: ParsedFile | undefined;
  for (const choice of choices) {
    const reader = await readSheet(archive, workbook, choice, onProgress);
    if (reader.builder.rowCount === 0) continue;
    const { formats, units, merges } = reader;
    const { table, sharesSheet } = choice;
    const whole = withMergedLabels(reader.builder.finish(), merges);
    const grid = table && sharesSheet ? cutTo(whole, table) : whole;
    const others = choices.filter((other) => other !== choice);
    const parsed: ParsedFile = {
      grid,
      detected: { format: 'xlsx', sheet: choice.name, sheets },
      formats,
      units,
      merges,
      table: table && declaredIn(grid, table),
      declared: workbook.declared,
      notices: [...noticesOf(choice, reader, others)],
    };
    if (!isCover(parsed)) return parsed;
    cover ??= parsed;
  }
  if (!cover) throw options.sheet ? emptySheet(options.sheet) : emptyFile();
  return cover;
}

const COVER_ROWS = 30;

function isCover({ grid }: ParsedFile): boolean {
  const rows = grid.head(COVER_ROWS).map((row) => row.filter(isFilled));
  const texts = rows.flat();
  const prose = texts.length === 1 || texts.some((cell) => /\S \S+ \S/.test(String(cell)));
  const onlyText = texts.every((cell) => typeof cell === 'string');
  return rows.length < COVER_ROWS && rows.every((row) => row.length === 1) && onlyText && prose;
}
