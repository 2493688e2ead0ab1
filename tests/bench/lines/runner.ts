import { counted } from '../support/measure.ts';
import type { Samples } from '../support/report.ts';
import { peakRunnerMemory } from '../support/runner-memory.ts';
import type { Stage } from '../support/stage.ts';

/** RUNNER_MEMORY_MB, unless it is set. */
const BUDGET_BYTES = 2048 * 2 ** 20;

/** From before the rows are there until a link to them has had its results. */
export async function runner(stage: Stage, samples: Samples) {
  const peak = await peakRunnerMemory(stage.server, async () => {
    const link = await (await stage.published()).share();
    await link.revoke();
  });
  samples.add(
    {
      work: `Runner’s memory with a ${counted(stage.file.rows)}-row board, at its peak`,
      reference: 'Default budget',
      unit: 'bytes',
      target: { atMost: 1 },
      anyDatabase: true,
    },
    peak,
    BUDGET_BYTES,
  );
}
