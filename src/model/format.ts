import type { Column, NumberFormat } from './column.ts';
import type { Cell } from './row.ts';

const DURATION_UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['min', 60],
  ['s', 1],
] as const;

// Building an Intl formatter costs far more than using one, and a grid formats every frame.
const numberFormatters = new Map<string, Intl.NumberFormat>();
const dateFormatters = new Map<string, Intl.DateTimeFormat>();

let locale: string | undefined;

/** The workspace's, or nothing for the runtime's own. A page or a runner's process serves one workspace. */
export function currentLocale(): string | undefined {
  return locale;
}

export function setLocale(next: string | null | undefined): void {
  if ((next ?? undefined) === locale) return;
  locale = next ?? undefined;
  numberFormatters.clear();
  dateFormatters.clear();
}

function cached<Options, Formatter>(
  cache: Map<string, Formatter>,
  options: Options,
  create: (options: Options) => Formatter,
): Formatter {
  const key = JSON.stringify(options);
  const formatter = cache.get(key) ?? create(options);
  cache.set(key, formatter);
  return formatter;
}

/** The two largest units: `3 h 20 min`. */
export function formatDuration(seconds: number): string {
  if (seconds < 0) return `-${formatDuration(-seconds)}`;
  if (seconds < 1) return seconds === 0 ? '0 s' : `${Math.round(seconds * 1000)} ms`;
  if (seconds < 10) return `${formatNumber(seconds, { style: 'plain', compact: true })} s`;

  let rest = Math.round(seconds);
  const largest = DURATION_UNITS.findIndex(([, size]) => rest >= size);
  const parts = DURATION_UNITS.slice(largest, largest + 2).flatMap(([name, size]) => {
    const count = Math.floor(rest / size);
    rest -= count * size;
    return count > 0 ? [`${formatNumber(count)} ${name}`] : [];
  });
  return parts.join(' ');
}

function precision(value: number, format: NumberFormat): Intl.NumberFormatOptions {
  const { style, decimals, compact } = format;
  const size = Math.abs(value);
  if (style === 'bare') return { useGrouping: false, maximumSignificantDigits: 21 };
  if (compact && size >= 1000) return { notation: 'compact', maximumSignificantDigits: 3 };
  if (compact && style !== 'percent') {
    // Nobody writes $19.7.
    const hasCents = style === 'currency' && size >= 0.1 && size < 100 && !Number.isInteger(size);
    if (hasCents) return { minimumFractionDigits: 2, maximumFractionDigits: 2 };
    return size >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  }
  if (decimals !== undefined) {
    return { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  }
  if (style === 'percent') return { maximumFractionDigits: 1 };
  if (style === 'currency') return { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  return size < 1 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 4 };
}

export function formatNumber(value: number, format: NumberFormat = { style: 'plain' }): string {
  if (format.style === 'duration') return formatDuration(value);

  const options: Intl.NumberFormatOptions = {
    style: format.style === 'percent' ? 'percent' : 'decimal',
    ...precision(value, format),
  };
  const formatter = cached(numberFormatters, options, (it) => new Intl.NumberFormat(locale, it));
  const sign = format.style === 'currency' ? (format.currency ?? '$') : '';
  const gap = /\p{L}$/u.test(sign) ? '\u00a0' : '';
  const digits = formatter.format(Math.abs(value));
  // German has no short word for thousands, and 68.600 would pass for exact.
  if (options.notation && !/\p{L}/u.test(digits))
    return formatNumber(value, { ...format, compact: false, decimals: 0 });
  const minus = value < 0 && digits !== formatter.format(0) ? '-' : '';
  return `${minus}${sign}${gap}${digits}`;
}

export function formatTime(time: number | string, options: Intl.DateTimeFormatOptions): string {
  const formatter = cached(dateFormatters, options, (it) => new Intl.DateTimeFormat(locale, it));
  return formatter.format(new Date(time));
}

/** A cell as people read it. A blank is the empty string. */
export function formatCell(
  cell: Cell | undefined,
  column: Pick<Column, 'type' | 'format'>,
  timeZone: string,
): string {
  if (cell == null) return '';
  if (typeof cell === 'number') return formatNumber(cell, column.format);
  if (typeof cell === 'boolean') return cell ? 'Yes' : 'No';
  if (column.type === 'date') return formatTime(cell, { dateStyle: 'medium', timeZone: 'UTC' });
  if (column.type === 'datetime') {
    return formatTime(cell, { dateStyle: 'medium', timeStyle: 'short', timeZone });
  }
  return cell;
}

/** `1 row`, `1,200 rows`. */
export function formatCount(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatNumber(count)} ${count === 1 ? noun : plural}`;
}

export function formatBytes(bytes: number): string {
  if (bytes === 1) return '1 byte';
  const units = ['bytes', 'kB', 'MB', 'GB'];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${formatNumber(Number((bytes / 1024 ** power).toPrecision(3)))} ${units[power]}`;
}
