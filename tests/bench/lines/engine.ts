import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { counted } from '../support/measure.ts';
import { ordersFile } from '../support/orders.ts';
import type { Samples } from '../support/report.ts';
import type { Round } from './engine-round.ts';
import { installPerspective } from './engines.ts';

/** Each round of each engine has a process to itself. */
export async function runRound<Outcome = Round>(
  script: string,
  name: string,
  ...args: string[]
): Promise<Outcome> {
  const child = fork(path.join(import.meta.dirname, `${script}.js`), [name, ...args], {
    execArgv: ['--expose-gc'],
  });
  const ended = once(child, 'exit').then(() =>
    Promise.reject(new Error(`${name} gave no answer.`)),
  );
  const [round] = await Promise.race([once(child, 'message'), ended]);
  child.kill();
  return round;
}

export function assertSameAnswers(ours: Round['answers'], theirs: Round['answers']) {
  assert.deepEqual(Object.keys(ours).sort(), Object.keys(theirs).sort());
  for (const [group, sum] of Object.entries(ours)) {
    assert(Math.abs(sum - theirs[group]) < 0.005, `${group}: ${sum} against ${theirs[group]}`);
  }
}

export async function engine(rows: number, samples: Samples, rounds: number) {
  installPerspective();
  const file = ordersFile(rows).path;
  const works = {
    load: `Engine: parse ${counted(rows)} rows of CSV, key them, four group-bys`,
    updateOne: `Engine: update 1 of ${counted(rows)} rows, read the four results`,
    updateThousand: `Engine: update 1,000 of ${counted(rows)} rows, read the four results`,
  };
  const oneRow: [ours: number, theirs: number][] = [];
  for (let round = 0; round < rounds; round++) {
    const ours = await runRound('engine-round', 'tallywall', file, String(rows));
    const theirs = await runRound('engine-round', 'perspective', file, String(rows));
    assertSameAnswers(ours.answers, theirs.answers);
    oneRow.push([ours.updateOne, theirs.updateOne]);
    for (const [step, work] of Object.entries(works)) {
      samples.add(
        { work, reference: 'Perspective', target: { faster: 5 } },
        ours[step],
        theirs[step],
      );
    }
  }
  const [worst] = oneRow.sort(([a, aTheirs], [b, bTheirs]) => b / bTheirs - a / aTheirs);
  const work = `${works.updateOne}, in the worst round`;
  samples.add({ work, reference: 'Perspective', target: { faster: 10 } }, ...worst);
}
