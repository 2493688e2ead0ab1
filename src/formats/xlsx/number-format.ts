import type { NumberFormat } from '../../model/column.ts';

/** What a cell's format says about the number in it. */
export type CellStyle =
  | { kind: 'date' | 'clock' | 'elapsed' }
  /** `00000`, as for postal codes. */
  | { kind: 'padded'; digits: number }
  | { kind: 'number'; format?: NumberFormat };

/** The formats that a workbook uses by number alone, where they matter to us. */
export function builtInFormat(id: number): string {
  if (id === 9 || id === 10) return id === 9 ? '0%' : '0.00%';
  if (id === 46) return '[h]:mm:ss';
  if ([18, 19, 20, 21, 32, 33, 45, 47].includes(id)) return 'h:mm:ss';
  const eastAsianDate = (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
  return (id >= 14 && id <= 22) || eastAsianDate ? 'yyyy-mm-dd' : 'General';
}

function currencyIn(code: string): string | undefined {
  const tagged = /\[\$([^\]-]+)/.exec(code)?.[1];
  const literal = /[A-Z]{0,2}\p{Sc}|(?<=" ?)(?:[A-Z]{3}|kr\.?|zł|Kč)(?= ?")/u.exec(
    code.replace(/\[.*?\]/g, ''),
  );
  return (tagged ?? literal?.[0])?.trim().slice(0, 8);
}

export function styleOf(code: string): CellStyle {
  const [symbols = ''] = code
    .replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|am\/pm/gi, '')
    .split(';');
  if (/\[[hms]+\]/i.test(symbols)) return { kind: 'elapsed' };
  if (/[dy]/i.test(symbols)) return { kind: 'date' };
  if (/[hs]/i.test(symbols)) return { kind: 'clock' };
  if (/m/i.test(symbols)) return { kind: 'date' };
  if (/^0{2,}$/.test(symbols)) return { kind: 'padded', digits: symbols.length };

  const decimals = Math.min(/\.(0+)/.exec(symbols)?.[1]?.length ?? 0, 10);
  if (symbols.includes('%')) return { kind: 'number', format: { style: 'percent', decimals } };
  const currency = currencyIn(code);
  return {
    kind: 'number',
    format: currency ? { style: 'currency', currency, decimals } : undefined,
  };
}

/** The code that shows a number in a spreadsheet much as we show it. */
export function codeOf(format: NumberFormat | undefined): string {
  const fraction = (usual: number): string =>
    `.${'0'.repeat(format?.decimals ?? usual)}`.replace(/\.$/, '');
  if (format?.style === 'percent') return `0${fraction(1)}%`;
  if (format?.style === 'currency') {
    return `"${(format.currency ?? '$').replaceAll('"', '')}"#,##0${fraction(2)}`;
  }
  return format?.style === 'plain' && format.decimals !== undefined
    ? `#,##0${fraction(0)}`
    : 'General';
}
