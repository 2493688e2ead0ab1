// One round of one engine: node engine-round.js NAME FILE ROWS
import fs from 'node:fs';
import { seededRandom } from '../../support/random.ts';
import { median, timed } from '../support/measure.ts';
import { order } from '../support/orders.ts';
import { ENGINES, type Sums } from './engines.ts';

const UPDATES = 31;

export interface Round {
  load: number;
  updateOne: number;
  updateThousand: number;
  /** The sums after each of the three. */
  answers: Sums;
}

const [name, file, rows] = process.argv.slice(2);
const engine = await ENGINES[name]();
const random = seededRandom(4);
const answers: Sums = {};

function keepAnswers(step: string) {
  for (const [group, sum] of Object.entries(engine.sums())) answers[`${step}: ${group}`] = sum;
}

/** Every cell of an updated row but its key is new, so it moves between groups. */
async function timeUpdates(size: number) {
  const times: number[] = [];
  while (times.length < UPDATES) {
    const numbers = new Set<number>();
    while (numbers.size < size) numbers.add(1 + random.below(Number(rows)));
    const update = engine.prepareUpdate([...numbers].map((number) => order(number, random)));
    times.push(await timed(update));
  }
  keepAnswers(`${size} updated`);
  return median(times);
}

const csv = fs.readFileSync(file);
const load = await timed(() => engine.load(csv));
keepAnswers('loaded');
const [updateOne, updateThousand] = [await timeUpdates(1), await timeUpdates(1000)];
const round: Round = { load, updateOne, updateThousand, answers };
if (process.send) process.send(round);
else console.log({ load, updateOne, updateThousand });
