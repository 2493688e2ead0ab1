import { randomUUID } from 'node:crypto';
import { beforeEach, describe, expect, test } from 'vitest';
import { join } from '../helpers.ts';
import { contractBackend } from './backend.ts';

const backend = await contractBackend();
const [ada, grace] = [await backend.signUp(), await backend.signUp()];
const PRIVATE = { private: true };

let topic: string;
beforeEach(() => {
  topic = randomUUID();
});

async function joinWithPass(user, mayWrite: boolean, config = {}) {
  await user.rpc('set_pass', { topic, may_write: mayWrite });
  return join(user, topic, { ...PRIVATE, ...config });
}

describe('broadcast', () => {
  test('reaches others, and the sender only on request', async () => {
    const quiet = await join(ada, topic);
    const echoing = await join(grace, topic, { broadcast: { self: true, ack: true } });
    await quiet.send('first', { text: 'Grüße 🙂' });
    await expect.poll(echoing.events).toEqual(['first']);
    expect(echoing.heard[0].payload).toEqual({ text: 'Grüße 🙂' });

    expect(await echoing.send('second')).toBe('ok');
    await expect.poll(echoing.events).toEqual(['first', 'second']);
    await expect.poll(quiet.events).toEqual(['second']);
  });

  test('carries raw bytes', async () => {
    const [sender, receiver] = [await join(ada, topic), await join(grace, topic)];
    await sender.send('bytes', new Uint8Array([0, 255, 7]).buffer);
    await expect.poll(receiver.events).toEqual(['bytes']);
    expect([...new Uint8Array(receiver.heard[0].payload)]).toEqual([0, 255, 7]);
  });

  test('crosses between protocol versions', async () => {
    const old = await join(backend.client({ realtime: { vsn: '1.0.0' } }), topic);
    const current = await join(ada, topic);
    await old.send('up', { n: 1 });
    await current.send('down', { n: 2 });
    await expect.poll(() => current.heard[0]?.payload).toEqual({ n: 1 });
    await expect.poll(() => old.heard[0]?.payload).toEqual({ n: 2 });
  });

  test('drops a payload past 256 KB', async () => {
    const sender = await join(ada, topic, { broadcast: { ack: true, self: true } });
    expect(await sender.send('large', { text: 'x'.repeat(300_000) })).toBe('error');
    expect(await sender.send('fitting', { text: 'x'.repeat(200_000) })).toBe('ok');
    await expect.poll(sender.events).toEqual(['fitting']);
  });

  test('can be sent over HTTP, by those who may write', async () => {
    const reader = await joinWithPass(grace, false);
    await ada.rpc('set_pass', { topic, may_write: true });
    await expect(reader.channel.httpSend('forged', {})).rejects.toThrow(/Unauthorized/);
    await ada.channel(topic, { config: PRIVATE }).httpSend('real', { n: 1 });
    await expect.poll(reader.events).toEqual(['real']);
  });
});

describe('a private channel', () => {
  test('refuses those whom no policy admits', async () => {
    expect((await join(ada, topic, PRIVATE)).error?.message).toMatch(/Unauthorized/);
    expect((await join(backend.client(), topic, PRIVATE)).error?.message).toMatch(/Unauthorized/);
  });

  test('lets a reader neither send nor be present', async () => {
    const [writer, reader] = [await joinWithPass(ada, true), await joinWithPass(grace, false)];
    await reader.send('forged');
    expect(await reader.channel.track({})).toBe('error');
    await ada.rpc('announce', { topic, payload: {} });
    await expect.poll(writer.events).toEqual(['news']);
  });

  test('is apart from the public channel of its name', async () => {
    const [inside, outside] = [
      await joinWithPass(ada, true),
      await join(grace, topic, { broadcast: { self: true, ack: true } }),
    ];
    await outside.send('public');
    await ada.rpc('announce', { topic, payload: {} });
    await expect.poll(inside.events).toEqual(['news']);
    await outside.send('last');
    await expect.poll(outside.events).toEqual(['public', 'last']);
  });

  test('keeps a removed member until their token changes', async () => {
    const user = await backend.signUp();
    const member = await joinWithPass(user, false);
    await user.rpc('set_pass', { topic, may_write: null });
    await ada.rpc('announce', { topic, payload: {} });
    await expect.poll(member.events).toEqual(['news']);

    await user.auth.updateUser({ data: { changed: true } });
    await user.auth.refreshSession();
    await expect.poll(() => member.states).toEqual(['SUBSCRIBED', 'CLOSED']);
  });
});

test('the database sends after its commit, in order, and nothing that it rolled back', async () => {
  const listener = await joinWithPass(ada, false);
  await ada.rpc('announce', { topic, payload: { lost: true }, fail: true });
  await ada.rpc('announce', { topic, payload: { text: 'x'.repeat(20_000) }, times: 30 });
  await expect
    .poll(() => listener.heard.map(({ payload }) => payload.n))
    .toEqual(Array.from({ length: 30 }, (_, n) => n + 1));
  const [{ payload, meta }] = listener.heard;
  expect(payload).toEqual({ n: 1, text: 'x'.repeat(20_000), id: meta.id });
});

describe('presence', () => {
  test('shows a latecomer who is there, and who then leaves', async () => {
    const first = await joinWithPass(ada, true, { presence: { key: 'ada' } });
    await first.channel.track({ cell: 'A1' });
    const second = await joinWithPass(grace, true);
    const cells = () =>
      second.channel.presenceState<{ cell: string }>().ada?.map(({ cell }) => cell);
    await expect.poll(cells).toEqual(['A1']);
    await first.channel.unsubscribe();
    await expect.poll(cells).toBeUndefined();
  });

  test('closes a channel at its sixth call in 30 seconds', async () => {
    const { channel, states } = await join(ada, topic);
    for (let call = 1; call <= 5; call++) expect(await channel.track({ call })).toBe('ok');
    void channel.track({ call: 6 }, { timeout: 100 });
    await expect.poll(() => states).toEqual(['SUBSCRIBED', 'CLOSED']);
  });
});
