import { expect, test } from 'vitest';
import { DatasetEngine } from '../../src/engine/dataset-engine.ts';
import { seededRandom } from '../support/random.ts';
import { CLOCK } from './orders.ts';

const TYPES = ['text', 'number', 'boolean', 'date', 'datetime'];
const COLUMNS = TYPES.map((type) => ({ id: type, name: type, type }));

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
