// As Standard Webhooks has it.
import { createHmac } from 'node:crypto';
import type { Delivery, Sender } from '../contract.ts';
import { outcomeOf, postJson } from '../post.ts';
import { oneLine, paragraphsOf } from '../text.ts';

const MAX_BYTES = 20_000;
const TEXT_BYTES = 8000;

function bodyOf({ content, createdAt, link }: Delivery): string {
  const text = paragraphsOf(content, TEXT_BYTES, (it) => Buffer.byteLength(JSON.stringify(it)))
    .map(({ heading, lines }) => [heading, ...lines].filter(Boolean).join('\n'))
    .join('\n\n');
  const told = { title: oneLine(content.title), text, age: content.age, link };
  const bodyWith = (data: object): string =>
    JSON.stringify({ type: content.type, timestamp: new Date(createdAt).toISOString(), data });
  const whole = bodyWith({ ...content.data, ...told });
  if (Buffer.byteLength(whole) < MAX_BYTES) return whole;
  return bodyWith({
    ...content.data,
    ...told,
    groups: undefined,
    rows: undefined,
    truncated: true,
  });
}

export const webhook: Sender = {
  restMs: 0,
  async send(delivery, guard) {
    const { id, destination } = delivery;
    const body = bodyOf(delivery);
    const timestamp = String(Math.floor(Date.now() / 1000));
    const key = Buffer.from(destination.secret!.replace('whsec_', ''), 'base64');
    const signature = createHmac('sha256', key)
      .update(`${id}.${timestamp}.${body}`)
      .digest('base64');
    const answer = await postJson(guard, destination.address, body, {
      'webhook-id': id,
      'webhook-timestamp': timestamp,
      'webhook-signature': `v1,${signature}`,
    });
    return outcomeOf(answer, []);
  },
};
