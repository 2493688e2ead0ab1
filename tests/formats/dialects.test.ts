import fc from 'fast-check';
import { expect, test } from 'vitest';
import { brief } from './support.ts';

const moments = fc
  .integer({ min: 0, max: 2e9 })
  .map((seconds) => new Date(seconds * 1000).toISOString());
const letters = fc.constantFrom(...'abc é€,;|\t"\n1'.split(''));
const CELLS = {
  text: fc.string({ unit: letters }).map((text) => `w${text}z`),
  number: fc.integer({ min: -1e9, max: 1e9 }).map((cents) => cents / 100),
  boolean: fc.boolean(),
  date: moments.map((time) => time.slice(0, 10)),
  datetime: moments.filter((time) => !time.includes('T00:00:00')),
};

// The first row is full, so that every column shows its type.
const tables = fc
  .array(fc.constantFrom(...Object.keys(CELLS)), { minLength: 2, maxLength: 6 })
  .chain((types) =>
    fc.record({
      types: fc.constant(types),
      first: fc.tuple(...types.map((type) => CELLS[type])),
      rest: fc.array(fc.tuple(...types.map((type) => fc.option(CELLS[type])))),
    }),
  );

const dialects = fc.record({
  separator: fc.constantFrom(',', ';', '\t', '|'),
  newline: fc.constantFrom('\n', '\r\n', '\r'),
  encoding: fc.constantFrom('utf-8', 'utf-8 with a mark', 'utf-16le', 'utf-16be', 'windows-1252'),
  locale: fc.constantFrom('en-US', 'de-DE', 'de-CH', 'en-IN'),
  dateOrder: fc.constantFrom('dmy', 'mdy', 'ymd'),
  top: fc.constantFrom([], ['Weekly report', ''], ['Weekly report', 'Week 12']),
  quoteAll: fc.boolean(),
  finalNewline: fc.boolean(),
});

function spell(cell, type, { locale, dateOrder }) {
  if (cell === null) return '';
  if (type === 'number') return cell.toLocaleString(locale);
  if (type !== 'date' && type !== 'datetime') return String(cell);
  const [y, m, d] = cell.slice(0, 10).split('-');
  const day = {
    dmy: `${d}.${m}.${y}`,
    mdy: `${Number(m)}/${Number(d)}/${y}`,
    ymd: `${y}-${m}-${d}`,
  }[dateOrder];
  return `${day} ${cell.slice(11, 19)}`.trim();
}

function save(lines, { separator, newline, encoding, top, quoteAll, finalNewline }) {
  const quoted = (text) =>
    quoteAll || text.includes(separator) || /["\n]/.test(text)
      ? `"${text.replaceAll('"', '""')}"`
      : text;
  const text =
    [...top, ...lines.map((cells) => cells.map(quoted).join(separator))].join(newline) +
    (finalNewline ? newline : '');
  if (encoding === 'windows-1252')
    return Buffer.from(text.replaceAll('€', '\x80').replaceAll('’', '\x92'), 'latin1');
  if (encoding === 'utf-8') return Buffer.from(text);
  const marked = Buffer.from(`\ufeff${text}`, encoding.startsWith('utf-16') ? 'utf16le' : 'utf8');
  return encoding === 'utf-16be' ? marked.swap16() : marked;
}

test('a random table in a random dialect reads back equal', async () => {
  const property = fc.asyncProperty(tables, dialects, async ({ types, first, rest }, dialect) => {
    const rows = [first, ...rest];
    const names = types.map((_, index) => `Field ${'ABCDEF'[index]}`);
    const lines = rows.map((row) => row.map((cell, index) => spell(cell, types[index], dialect)));
    const file = save([names, ...lines], dialect);

    // Only what no reader could know is given, and only when it is asked for.
    const answers = {
      dateOrder: dialect.dateOrder,
      numberStyle: dialect.locale === 'de-DE' ? 'comma' : 'point',
      encoding: dialect.encoding === 'windows-1252' ? dialect.encoding : undefined,
    };
    const table = await brief(file).catch((error) => {
      expect(error.fault.code).toBe('ambiguous');
      return brief(file, answers);
    });
    expect(table.columns).toBe(names.map((name, index) => `${name}:${types[index]}`).join('|'));
    expect(table.rows).toEqual(rows.filter((row) => row.some((cell) => cell !== null)));
  });
  await fc.assert(property, { seed: 7, numRuns: 400 });
});
