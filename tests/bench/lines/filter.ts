import { counted } from '../support/measure.ts';
import { ordersFile } from '../support/orders.ts';
import type { Samples } from '../support/report.ts';
import { assertSameAnswers, runRound } from './engine.ts';
import type { Round } from './filter-round.ts';

export async function filter(rows: number, samples: Samples, rounds: number) {
  const { path } = ordersFile(rows);
  const run = (name: string) => runRound<Round>('filter-round', name, path, String(rows));
  const lines = {
    newFilter: {
      work: `Filter: a new one on ${counted(rows)} rows, eight summaries`,
      reference: 'DuckDB-WASM',
      target: { faster: 5 },
    },
    preAggregate: {
      work: 'Filter: pre-aggregate the eight by its column',
      reference: 'DuckDB-WASM',
      target: { atMost: 1 },
    },
    anotherValue: {
      work: 'Filter: another value of the same column',
      reference: 'DuckDB-WASM, pre-aggregated',
      target: { atMost: 1 },
    },
  };
  for (let round = 0; round < rounds; round++) {
    const [ours, theirs] = [await run('tallywall'), await run('duckdb')];
    assertSameAnswers(ours.answers, theirs.answers);
    for (const [step, line] of Object.entries(lines)) samples.add(line, ours[step], theirs[step]);
  }
}
