import { counted } from '../support/measure.ts';
import type { Samples } from '../support/report.ts';
import { assertSameAnswers, runRound } from './engine.ts';
import type { Round } from './lookup-round.ts';

export async function lookup(rows: number, samples: Samples, rounds: number) {
  const run = (name: string) => runRound<Round>('lookup-round', name, String(rows));
  const twentieth = { reference: 'The join in DuckDB-WASM', target: { faster: 20 } };
  for (let round = 0; round < rounds; round++) {
    const [ours, theirs] = [await run('tallywall'), await run('duckdb')];
    assertSameAnswers(ours.answers, theirs.answers);
    const { stored, lookedUp } = await runRound<Record<string, number>>(
      'lookup-round',
      'memory',
      String(rows),
    );

    const work = `Lookup: join ${counted(rows)} orders to their products, four group-bys`;
    samples.add({ work, reference: 'DuckDB-WASM', target: { atMost: 1 } }, ours.join, theirs.join);
    samples.add(
      { work: 'Lookup: change one price, the first time', ...twentieth },
      ours.firstChange,
      theirs.join,
    );
    samples.add(
      { work: 'Lookup: change one price, the median of 31', ...twentieth },
      ours.change,
      theirs.join,
    );
    samples.add(
      {
        work: 'Lookup: memory of a number and a text column',
        unit: 'bytes',
        reference: 'Stored',
        target: { atMost: 1 },
      },
      lookedUp,
      stored,
    );
  }
}
