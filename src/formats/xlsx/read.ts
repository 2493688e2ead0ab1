import { formatCount } from '../../model/format.ts';
import { emptyFile, emptySheet, noSuchSheet, quote } from '../errors.ts';
import { isFilled, type ParsedFile } from '../grid.ts';
import type { ReadOptions } from '../options.ts';
import type { Notice, OnProgress } from '../types.ts';
import { Archive } from './archive.ts';
import { SheetReader } from './sheet.ts';
import { readWorkbook, type Sheet, type Workbook } from './workbook.ts';

function candidates({ sheets }: Workbook, name: string | undefined): Sheet[] {
  if (name === undefined) return sheets.filter(({ hidden }) => !hidden);
  const chosen = sheets.find((sheet) => sheet.name === name);
  if (!chosen)
    throw noSuchSheet(
      name,
      sheets.map((sheet) => sheet.name),
    );
  return [chosen];
}

function* noticesOf(
  sheet: Sheet,
  { uncalculated }: SheetReader,
  others: Sheet[],
): Generator<Notice> {
  if (others.length > 0) {
    const message = `Read the sheet ${quote(sheet.name)}. The workbook also has ${others.map(({ name }) => quote(name)).join(', ')}.`;
    yield { code: 'other-sheets', message, option: 'sheet' };
  }
  if (uncalculated.length > 0) {
    const message = `${formatCount(uncalculated.length, 'formula')}, from row ${uncalculated[0]}, had no saved result and came in blank. Open the workbook in a spreadsheet program and save it again.`;
    yield { code: 'uncalculated', message };
  }
}

export async function read(
  bytes: Uint8Array,
  options: ReadOptions,
  onProgress?: OnProgress,
): Promise<ParsedFile> {
  const archive = await Archive.open(bytes);
  const workbook = await readWorkbook(archive);
  const sheets = workbook.sheets.map(({ name, hidden }) => ({ name, hidden }));
  const choices = candidates(workbook, options.sheet);

  // A cover sheet has a few lines of text and no columns; it is read only if no table follows.
  let cover: ParsedFile | undefined;
  for (const sheet of choices) {
    const reader = new SheetReader(workbook);
    await archive.parse(sheet.path, reader, onProgress);
    if (reader.builder.rowCount === 0) continue;
    const parsed: ParsedFile = {
      grid: reader.builder.finish(),
      detected: { format: 'xlsx', sheet: sheet.name, sheets },
      formats: reader.formats,
      declared: workbook.declared,
      notices: [
        ...noticesOf(
          sheet,
          reader,
          choices.filter((other) => other !== sheet),
        ),
      ],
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
