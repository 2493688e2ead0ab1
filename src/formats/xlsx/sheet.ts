import { withoutNoise } from '../../model/decimal.ts';
import type { NumberFormat } from '../../model/column.ts';
import { LIMITS } from '../../model/limits.ts';
import { DAY } from '../../model/zone.ts';
import { checkCell, tooManyColumns } from '../errors.ts';
import { GridBuilder, isFilled, type Area, type RawCell, type RawRow } from '../grid.ts';
import type { Example } from '../types.ts';
import { EXCEL_EPOCH } from '../values/date.ts';
import { damaged, type Attributes, type XmlHandlers } from './archive.ts';
import { areaOf, columnOf } from './areas.ts';
import type { CellStyle } from './number-format.ts';
import { StringCollector } from './strings.ts';
import type { Workbook } from './workbook.ts';

const DAYS_FROM_1900_TO_1904 = 1462;
const LAST_SERIAL = 2_958_465;

/** Serials drift by a few milliseconds, and 10:00 must not become 09:59:59. */
function millisecondsOf(days: number, exact: boolean): number {
  const milliseconds = Math.round(days * DAY);
  const second = Math.round(milliseconds / 1000) * 1000;
  return !exact && Math.abs(milliseconds - second) < 5 ? second : milliseconds;
}

function clockText(days: number): string {
  const seconds = Math.round((Math.abs(days) * DAY) / 1000);
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return (days < 0 ? '-' : '') + parts.map((part) => String(part).padStart(2, '0')).join(':');
}

function dateText(serial: number, { from1904, declared }: Workbook): string {
  // Excel counts a 29 February 1900 that never was.
  const shift = from1904 ? DAYS_FROM_1900_TO_1904 : Number(serial < 60);
  const time = EXCEL_EPOCH + shift * DAY + millisecondsOf(serial, declared !== undefined);
  return new Date(time).toISOString().replace(/T00:00:00.000Z|(?:\.000)?Z/, '');
}

/** Dates become the text that a CSV file would have, and are typed like it. */
function numberCell(value: number, style: CellStyle | undefined, workbook: Workbook): RawCell {
  // A spreadsheet shows 372.72 for 545.56 - 172.84, but saves 372.71999999999991.
  if (!style || style.kind === 'number') return workbook.declared ? value : withoutNoise(value);
  if (style.kind === 'padded') {
    return Number.isInteger(value) && value >= 0
      ? String(value).padStart(style.digits, '0')
      : value;
  }
  if (style.kind === 'date' && value === 0 && !workbook.from1904) return '';
  if (style.kind === 'elapsed' || (value >= 0 && value < 1 && !workbook.from1904))
    return clockText(value);
  if (style.kind === 'clock' && value < 366) return clockText(value);
  return value < 0 || value >= LAST_SERIAL + 1 ? value : dateText(value, workbook);
}

export class SheetReader implements XmlHandlers {
  readonly builder = new GridBuilder();
  /** The first currency, percent or duration format in each column. */
  readonly formats: (NumberFormat | undefined)[] = [];
  readonly units: (Set<string> | undefined)[] = [];
  /** In each column, the first number above 1 that is not shown as the percents before it are. */
  readonly barePercents: (Example | undefined)[] = [];
  readonly merges: Area[] = [];
  /** How many formulas were saved with a result of zero, and with any other. */
  readonly results = { zero: 0, other: 0 };
  /** The rows of formulas that were saved without a result. */
  readonly uncalculated: number[] = [];
  readonly #workbook: Workbook;
  readonly #trustsResults: boolean;
  readonly #strings = new StringCollector();
  #row: RawRow = [];
  #line = 0;
  #column = -1;
  #cell: Attributes = {};
  #hasFormula = false;

  constructor(workbook: Workbook, trustsResults = true) {
    this.#trustsResults = trustsResults;
    this.#workbook = workbook;
  }

  readonly open = (name: string, attributes: () => Attributes): void => {
    this.#strings.open(name);
    if (name === 'c') {
      this.#cell = attributes();
      this.#column = this.#cell.r ? columnOf(this.#cell.r) : this.#column + 1;
      this.#hasFormula = false;
    } else if (name === 'f') {
      this.#hasFormula = true;
    } else if (name === 'mergeCell') {
      this.merges.push(areaOf(attributes().ref));
    } else if (name === 'row') {
      this.#line = Number(attributes().r ?? this.#line + 1);
      this.#row = [];
      this.#column = -1;
    }
  };

  readonly text = (text: string): void => this.#strings.add(text);

  readonly close = (name: string): void => {
    this.#strings.close(name);
    if (name === 'c') this.#closeCell(this.#strings.take());
    else if (name === 'row' && this.#row.some(isFilled)) this.builder.add(this.#row, this.#line);
  };

  #closeCell(text: string): void {
    if (text === '' || (this.#hasFormula && !this.#trustsResults)) {
      if (this.#hasFormula && this.#cell.t !== 'str') this.uncalculated.push(this.#line);
      return;
    }
    if (this.#hasFormula) this.results[text === '0' ? 'zero' : 'other']++;
    if (this.#column >= LIMITS.columns) throw tooManyColumns(this.#line);
    const value = this.#valueOf(text);
    if (typeof value === 'string') checkCell(value, this.#line);
    this.#row[this.#column] = value;
  }

  #valueOf(text: string): RawCell {
    const { t: type = 'n', s: styleId = 0 } = this.#cell;
    if (type === 's') {
      const shared = this.#workbook.strings[Number(text)];
      if (shared === undefined) throw damaged();
      return shared;
    }
    if (type === 'b') return text === '1' || text === 'true';
    if (type === 'd') return text.replace(/Z$/, '');
    const value = Number(text);
    const longId = Math.abs(value) > Number.MAX_SAFE_INTEGER && /^\d+$/.test(text);
    if (type !== 'n' || !Number.isFinite(value) || longId) return text;

    const style = this.#workbook.styles[Number(styleId)];
    if (style?.kind === 'elapsed') this.formats[this.#column] ??= { style: 'duration' };
    else if (style?.kind === 'number') this.#noteFormat(style.format, value);
    return numberCell(value, style, this.#workbook);
  }

  #noteFormat(format: NumberFormat | undefined, value: number): void {
    const first = (this.formats[this.#column] ??= format);
    if (format) (this.units[this.#column] ??= new Set()).add(format.currency ?? '%');
    else if (first?.style === 'percent' && Math.abs(value) > 1)
      this.barePercents[this.#column] ??= { line: this.#line, value: String(value) };
  }
}
