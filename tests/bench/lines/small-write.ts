import assert from 'node:assert/strict';
import { feedFor } from '../../support/feed.ts';
import { seededRandom } from '../../support/random.ts';
import { counted, interleaved, median, timed } from '../support/measure.ts';
import { keyOf } from '../support/orders.ts';
import type { Samples } from '../support/report.ts';
import { SMALL_ROWS, type Stage } from '../support/stage.ts';

const WRITES_A_ROUND = 40;

/** A feed merges one row by its key, which takes every index that a write can take. */
export async function smallWrite(stage: Stage, samples: Samples, rounds: number) {
  const random = seededRandom(2);
  // More than any order has, so that each write changes its row.
  let units = 100;
  async function writerTo(dataset: string, rows: number) {
    const feed = await feedFor(stage.server, stage.team, dataset);
    return () => {
      const row = { Order: keyOf(1 + random.below(rows)), Units: ++units };
      return timed(async () => {
        const { body } = await feed.post([row], 'mode=merge');
        assert.deepEqual(body, { added: 0, changed: 1, removed: 0, rows });
      });
    };
  }

  const { rows } = stage.file;
  const writers = [
    await writerTo(await stage.keyed(), rows),
    await writerTo(await stage.small(), SMALL_ROWS),
  ];
  for (let round = 0; round < rounds; round++) {
    const [large, small] = await interleaved(WRITES_A_ROUND, writers);
    samples.add(
      {
        work: `One-row write by key into ${counted(rows)} rows`,
        reference: `Into ${counted(SMALL_ROWS)}`,
        target: { atMost: 1.3 },
      },
      median(large),
      median(small),
    );
  }
}
