import assert from 'node:assert/strict';
import type WebSocket from 'ws';
import { interleaved, p95 } from '../support/measure.ts';
import type { Samples } from '../support/report.ts';
import { connectToRealtime, deliver, heartbeat, join, startRelay } from '../support/sockets.ts';
import type { Stage } from '../support/stage.ts';

const SUBSCRIBERS = 500;
const CHANGES_A_ROUND = 20;
const WARM_UP_CHANGES = 5;
/** Keeps within a stream's budget of messages. */
const PAUSE_MS = 50;

/** Tallywall's clock starts before the write, so it includes the commit. The reference has none. */
export async function fanOut(stage: Stage, samples: Samples, rounds: number) {
  const { owner } = stage.team;
  const dataset = await stage.small();
  const { data } = await owner.from('datasets').select('topic').eq('id', dataset).single();
  const relay = await startRelay();
  const sender = await relay.connect();
  const [ours, theirs]: WebSocket[][] = [[], []];
  while (ours.length < SUBSCRIBERS) {
    ours.push(await connectToRealtime(stage.server));
    await join(ours.at(-1)!, data!.topic, stage.colleague.token);
    theirs.push(await relay.connect());
  }

  let units = 1000;
  let lastMessage = '';
  function checked(received: Awaited<ReturnType<typeof deliver>>) {
    for (const { frame } of received) assert.equal(frame[4].payload.change.put[0][1].c7, units);
    lastMessage = JSON.stringify(received[0].frame);
    return received.map(({ ms }) => ms);
  }
  const write = () =>
    stage.callBare('edit_records', JSON.stringify({ dataset, rows: [{ id: 2, c7: ++units }] }));
  const sides = [
    () => deliver(ours, PAUSE_MS, write).then(checked),
    () => deliver(theirs, PAUSE_MS, () => sender.send(lastMessage)).then(checked),
  ];

  await interleaved(WARM_UP_CHANGES, sides);
  for (let round = 0; round < rounds; round++) {
    const [product, bare] = await interleaved(CHANGES_A_ROUND, sides);
    samples.add(
      {
        work: `One change to ${SUBSCRIBERS} subscribers, p95`,
        reference: 'Bare `ws` server',
        target: { atMost: 2 },
      },
      p95(product.flat()),
      p95(bare.flat()),
    );
    for (const socket of ours) await heartbeat(socket);
  }
  for (const socket of ours) socket.terminate();
  relay.stop();
}
