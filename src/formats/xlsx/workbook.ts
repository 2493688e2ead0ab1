import * as z from 'zod/mini';
import { isKnownZone } from '../../model/zone.ts';
import { declaredColumnSchema, parseDeclaration } from '../declaration.ts';
import { FormatError, quote } from '../errors.ts';
import type { ParsedFile } from '../grid.ts';
import { unescapeXml, type Archive, type Attributes } from './archive.ts';
import { areaOf, type SheetTable } from './areas.ts';
import { builtInFormat, styleOf, type CellStyle } from './number-format.ts';
import { StringCollector } from './strings.ts';

export interface Sheet {
  name: string;
  hidden: boolean;
  path: string;
}

/** What every sheet of a workbook shares. */
export interface Workbook {
  sheets: Sheet[];
  strings: string[];
  styles: CellStyle[];
  from1904: boolean;
  /** Whether it asks to be calculated on opening, as those written by programs do. */
  awaitsCalculation: boolean;
  declared?: ParsedFile['declared'];
}

interface Relationship {
  id?: string;
  type?: string;
  path: string;
}

/** The attributes of each element with one of these names, in order. */
async function elementsIn(
  archive: Archive,
  path: string,
  names: string[],
): Promise<[string, Attributes][]> {
  const elements: [string, Attributes][] = [];
  await archive.parse(path, {
    open(name, attributes) {
      if (names.includes(name)) elements.push([name, attributes()]);
    },
  });
  return elements;
}

async function relationshipsOf(archive: Archive, part: string): Promise<Relationship[]> {
  const path = part.replace(/[^/]*$/, '_rels/$&.rels');
  if (!archive.has(path)) return [];
  return (await elementsIn(archive, path, ['Relationship'])).map(([, { Id, Type, Target }]) => ({
    id: Id,
    type: Type?.split('/').at(-1),
    path: decodeURI(new URL(unescapeXml(Target), `zip:/${part}`).pathname.slice(1)),
  }));
}

/** The tables with a header that a sheet declares, in reading order. */
export async function readTables(archive: Archive, sheet: Sheet): Promise<SheetTable[]> {
  const tables: SheetTable[] = [];
  for (const { type, path } of await relationshipsOf(archive, sheet.path)) {
    if (type !== 'table' || !archive.has(path)) continue;
    for (const [, table] of await elementsIn(archive, path, ['table'])) {
      if (table.headerRowCount === '0') continue;
      const name = unescapeXml(table.displayName ?? table.name);
      tables.push({ ...areaOf(table.ref), name, hasTotals: Number(table.totalsRowCount) > 0 });
    }
  }
  return tables.sort((a, b) => a.top - b.top || a.left - b.left);
}

/** The text of each element of one name. */
async function readStrings(
  archive: Archive,
  path: string | undefined,
  element: string,
): Promise<string[]> {
  const strings: string[] = [];
  const collector = new StringCollector();
  if (!path) return strings;
  await archive.parse(path, {
    open: (name) => collector.open(name === 'lpwstr' ? 't' : name),
    text: (text) => collector.add(text),
    close(name) {
      collector.close(name);
      if (name === element) strings.push(collector.take());
    },
  });
  return strings;
}

async function readStyles(archive: Archive, path: string | undefined): Promise<CellStyle[]> {
  if (!path) return [];
  const codes = new Map<string | undefined, string>();
  const styles: CellStyle[] = [];
  let section = '';
  const sections = ['numFmts', 'cellStyleXfs', 'cellXfs', 'dxfs'];
  for (const [name, { numFmtId, formatCode }] of await elementsIn(archive, path, [
    ...sections,
    'numFmt',
    'xf',
  ])) {
    if (sections.includes(name)) section = name;
    else if (section === 'numFmts') codes.set(numFmtId, unescapeXml(formatCode));
    else if (section === 'cellXfs')
      styles.push(styleOf(codes.get(numFmtId) ?? builtInFormat(Number(numFmtId))));
  }
  return styles;
}

const zoneSchema = z.object({ timeZone: z.string() });

/** Our exports describe their columns and their time zone in the document's custom properties. */
async function readDeclaration(
  archive: Archive,
  path: string | undefined,
): Promise<ParsedFile['declared']> {
  const values = await readStrings(archive, path, 'property');
  const columns = values.flatMap((text) => parseDeclaration(text, declaredColumnSchema) ?? []);
  const [zone] = values.flatMap((text) => parseDeclaration(text, zoneSchema) ?? []);
  if (zone && !isKnownZone(zone.timeZone)) {
    throw new FormatError({
      code: 'unsupported',
      problem: `The workbook was exported in the time zone ${quote(zone.timeZone)}, which is not known here.`,
      advice: 'Export the dataset as JSON instead.',
    });
  }
  return zone && { columns, ...zone };
}

function notAWorkbook(archive: Archive): FormatError {
  const spreadsheet =
    archive.has('content.xml') ||
    archive.has('xl/workbook.bin') ||
    archive.has('Index/Document.iwa');
  return new FormatError({
    code: 'unsupported',
    problem: spreadsheet
      ? 'The file is an ODS, XLSB or Numbers document.'
      : 'The file is a zip archive but not a workbook.',
    advice: spreadsheet ? 'Save it as XLSX or CSV.' : 'If it holds a data file, unpack that first.',
  });
}

export async function readWorkbook(archive: Archive): Promise<Workbook> {
  const pathOf = (parts: Relationship[], type: string): string | undefined =>
    parts.find((part) => part.type === type && archive.has(part.path))?.path;
  const root = await relationshipsOf(archive, '');
  const path = pathOf(root, 'officeDocument') ?? 'xl/workbook.xml';
  if (!archive.has(path) || !/workbook[^/]*\.xml$/i.test(path)) throw notAWorkbook(archive);

  const parts = await relationshipsOf(archive, path);
  const elements = await elementsIn(archive, path, ['sheet', 'workbookPr', 'calcPr']);
  const sheets = elements.flatMap(([, attributes]) => {
    const id = Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1];
    const part = parts.find((it) => it.id === id && it.type === 'worksheet');
    const hidden = (attributes.state ?? 'visible') !== 'visible';
    return part ? [{ name: unescapeXml(attributes.name), hidden, path: part.path }] : [];
  });
  return {
    sheets,
    strings: await readStrings(archive, pathOf(parts, 'sharedStrings'), 'si'),
    styles: await readStyles(archive, pathOf(parts, 'styles')),
    from1904: elements.some(([, { date1904 }]) => date1904 === '1' || date1904 === 'true'),
    awaitsCalculation: elements.some(([, { fullCalcOnLoad }]) =>
      /^(?:1|true)$/.test(fullCalcOnLoad ?? ''),
    ),
    declared: await readDeclaration(archive, pathOf(root, 'custom-properties')),
  };
}
