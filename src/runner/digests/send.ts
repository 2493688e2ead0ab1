import { computed } from '@preact/signals-core';
import type { Client } from '../../client/client.ts';
import { boardResults, type BoardResults } from '../../client/publishing/board-results.ts';
import { until } from '../../client/signals.ts';
import { formatTime } from '../../model/format.ts';
import type { Message } from '../../model/message.ts';
import type { DigestJob } from '../../model/schedule.ts';
import { HOUR } from '../../model/zone.ts';
import { presentSeq } from '../current.ts';
import { describeAge, described } from '../data-age.ts';
import type { JobContext } from '../job-context.ts';
import { sectionOf } from './sections.ts';

/** Any later, and Monday morning's digest would be taken for another day's. */
const GRACE_MS = 6 * HOUR;

export async function sendDigest({ client, lease }: JobContext, job: DigestJob): Promise<void> {
  const turn = { lease, digest: job.id, turn: job.turn };
  if (client.host.now() - job.dueAt > GRACE_MS) {
    const problem = 'One was left out, since it could not be sent within six hours of its time.';
    return client.request('record_digest', { ...turn, problem });
  }
  const message = await compose(client, job);
  if (message) await client.request('record_digest', { ...turn, message });
}

/** Of numbers that are no older than this call. Nothing if the board is deleted meanwhile. */
async function compose(client: Client, { id, board }: DigestJob): Promise<Message | undefined> {
  const results = boardResults(client, board, { kind: 'screen', view: { filters: [] } });
  const stream = client.board(board);
  const settled = computed(() => {
    const { status, entities } = stream.value;
    return status === 'gone' || entities?.boards.size === 0 ? null : results.value;
  });
  const release = settled.subscribe(() => {});
  try {
    await until(settled, (it) => it !== undefined);
    const streams = Object.keys(settled.peek()?.positions ?? {});
    const wanted = await Promise.all(streams.map((it) => presentSeq(client, it)));
    await client.catchUp();
    const isCurrent = ({ positions }: BoardResults): boolean =>
      streams.every((it, index) => (positions[it] ?? Infinity) >= wanted[index]!);
    const current = await until(
      settled,
      (it) => it === null || (it !== undefined && isCurrent(it)),
    );
    return current ? messageOf(client, current, id, board) : undefined;
  } finally {
    release();
  }
}

function messageOf(
  client: Client,
  { head, widgets, positions }: BoardResults,
  digest: string,
  board: string,
): Message {
  const { now, timeZone } = client.readClock();
  const inOrder = Object.values(widgets).sort((a, b) => a.y - b.y || a.x - b.x);
  const datasets = described(
    client,
    Object.keys(positions).filter((it) => it !== board),
  );
  return {
    type: 'digest',
    title: `${head.name}, ${formatTime(now, { dateStyle: 'full', timeZone })}`,
    lines: head.scope.length > 0 ? [head.scope.join(' · ')] : [],
    sections: inOrder.flatMap((widget) => sectionOf(widget, head.calendar, now) ?? []),
    age: describeAge(client, datasets),
    path: `/boards/${board}`,
    stopPath: `/boards/${board}?digests`,
    data: { digest, board: { id: board, name: head.name } },
  };
}
