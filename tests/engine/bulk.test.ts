import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DatasetEngine } from '../../src/engine/dataset-engine.ts';
import { seededRandom } from '../support/random.ts';
import { CLOCK } from './orders.ts';

const TYPES = ['text', 'number', 'boolean', 'date', 'datetime'];
const COLUMNS = TYPES.map((type) => ({ id: type, name: type, type }));
const ALL_ROWS = { kind: 'rows', offset: 0, limit: 1000 };
const utf8 = (text: string) => new TextEncoder().encode(text);

const time = fc.date({
  min: new Date('0001-01-01'),
  max: new Date('9999-01-01'),
  noInvalidDate: true,
});
const cell = fc.oneof(
  fc.string({ unit: 'grapheme', maxLength: 4 }),
  fc.string({
    unit: fc.constantFrom('"', '\\', ',', ']', '}', '\n', ' ', '\ufeff', '1'),
    maxLength: 4,
  }),
  fc.double({ noNaN: true, noDefaultInfinity: true }),
  fc.maxSafeInteger(),
  fc.integer().map((cents) => cents / 100),
  fc.boolean(),
  time.map((date) => date.toISOString()),
  time.map((date) => date.toISOString().slice(0, 10)),
  fc.constant(null),
);
const id = fc.oneof(fc.integer({ min: 1, max: 30 }), fc.integer({ min: 2 ** 50, max: 2 ** 52 }));
const page = fc.array(fc.tuple(id, fc.dictionary(fc.constantFrom(...TYPES, 'deleted'), cell)), {
  maxLength: 40,
  size: 'max',
});

test('rows loaded from JSON’s bytes are those that parsing it gives', () => {
  const property = fc.property(fc.array(page, { maxLength: 3 }), fc.nat(2), (pages, indent) => {
    const [fromBytes, fromParsed] = [new DatasetEngine(COLUMNS), new DatasetEngine(COLUMNS)];
    for (const rows of pages) {
      const json = JSON.stringify(rows, null, indent);
      expect(fromBytes.putJson(utf8(json))).toBe(rows.length);
      fromParsed.apply({ put: JSON.parse(json) });
      expect(fromBytes.query(ALL_ROWS, CLOCK)).toEqual(fromParsed.query(ALL_ROWS, CLOCK));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('of a cell that is written twice, the later counts', () => {
  const engine = new DatasetEngine(COLUMNS);
  engine.putJson(utf8('[[1,{"text":"a","number":1,"text":"b","number":null}]]'));
  expect(engine.row(1)).toEqual({ text: 'b' });
});

test('JSON that breaks off anywhere is refused', () => {
  const json = '[[1,{"text":"a\\"b","number":-1.5,"date":"2024-01-01"}],[2,{"boolean":true}]]';
  for (let length = 0; length < json.length; length++) {
    const loading = () => new DatasetEngine(COLUMNS).putJson(utf8(json.slice(0, length)));
    expect(loading).toThrow(SyntaxError);
  }
});

test.each(TYPES)(
  'grouping many rows by %s at once equals adding them in small batches',
  (column) => {
    const { below, chance } = seededRandom(3);
    const rows = Array.from({ length: 9000 }, (_, index) => {
      const instant = new Date(below(9000) * 86_400_000 + below(3) * 40_000_000).toISOString();
      const cells = {
        text: `group ${below(6000)}`,
        number: below(9000) / 2 - 2000,
        boolean: chance(0.5),
        date: instant.slice(0, 10),
        datetime: instant,
      };
      return [index + 1, chance(0.05) ? {} : cells];
    });
    const measures = [{ op: 'count' }, { op: 'sum', column: 'number' }];
    const query = { kind: 'summary', measures, groupBy: [{ column, unit: 'year' }] };

    const [atOnce, inBatches] = [new DatasetEngine(COLUMNS), new DatasetEngine(COLUMNS)];
    atOnce.apply({ put: rows });
    inBatches.watch('groups', query);
    for (let start = 0; start < rows.length; start += 500) {
      inBatches.apply({ put: rows.slice(start, start + 500) });
      inBatches.results(CLOCK);
    }
    const result = atOnce.query(query, CLOCK);
    expect(result.groupCount).toBeGreaterThan(2);
    expect(result).toEqual(inBatches.query(query, CLOCK));
  },
);
