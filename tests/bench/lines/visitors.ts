import assert from 'node:assert/strict';
import type WebSocket from 'ws';
import { call } from '../../support/team.ts';
import { publishedCount } from '../support/audiences.ts';
import { counted, interleaved, p95 } from '../support/measure.ts';
import type { Samples } from '../support/report.ts';
import { connectToRealtime, deliver, join, startRelay } from '../support/sockets.ts';
import type { Stage } from '../support/stage.ts';

const ARRIVING_TOGETHER = 10;
const CHANGES_A_ROUND = 20;
const WARM_UP_CHANGES = 3;
/** Twice this is longer than a runner rests after publishing, so that each change is a lone one. */
const PAUSE_MS = 150;

/** Tallywall's clock starts before the write, so it includes the runner. The reference has neither. */
export async function visitors(stage: Stage, samples: Samples, rounds: number, count: number) {
  const { server } = stage;
  const board = await stage.published();
  const { token, revoke } = await board.share('Rows');
  // They all come from one address.
  await server.sql('update private.settings set visitor_rate = $1 where true', [count]);
  const anonymous = server.client();
  const relay = await startRelay();
  const sender = await relay.connect();
  const [ours, theirs]: WebSocket[][] = [[], []];

  async function arrive() {
    const { topic, whole } = await call(anonymous, 'read_share', { token });
    assert.equal(publishedCount(whole), board.totals.rows);
    const socket = await connectToRealtime(server);
    await join(socket, topic, server.key);
    ours.push(socket);
    theirs.push(await relay.connect());
  }
  while (ours.length < count) {
    const length = Math.min(ARRIVING_TOGETHER, count - ours.length);
    await Promise.all(Array.from({ length }, arrive));
  }

  let lastMessage = '';
  function checked(received: Awaited<ReturnType<typeof deliver>>) {
    for (const { frame } of received) {
      assert.equal(publishedCount(frame[4].payload.change), board.totals.rows);
    }
    lastMessage = JSON.stringify(received[0].frame);
    return received.map(({ ms }) => ms);
  }
  const sides = [
    () => deliver(ours, PAUSE_MS, () => board.addOrder()).then(checked),
    () => deliver(theirs, PAUSE_MS, () => sender.send(lastMessage)).then(checked),
  ];

  await interleaved(WARM_UP_CHANGES, sides);
  for (let round = 0; round < rounds; round++) {
    // As an open page does. Without it, the runner would take the link to be unwatched.
    await call(anonymous, 'read_share', { token });
    const [product, bare] = await interleaved(CHANGES_A_ROUND, sides);
    samples.add(
      {
        work: `One change to ${counted(count)} visitors of a link, p95`,
        reference: 'Bare `ws` server',
        target: { atMost: 2 },
      },
      p95(product.flat()),
      p95(bare.flat()),
    );
  }
  for (const socket of ours) socket.terminate();
  relay.stop();
  await revoke();
  await board.removeAddedOrders();
}
