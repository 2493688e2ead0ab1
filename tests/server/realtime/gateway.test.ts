import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { SignJWT } from 'jose';
import { expect, test } from 'vitest';
import { fileServer, join, rawSocket, request } from '../helpers.ts';

const server = await fileServer();
const ada = await server.signUp();
const heartbeat = (client) => client.ask('phoenix', 'heartbeat', {});

function tokenLasting(seconds: number) {
  const { jwtSecret } = JSON.parse(
    fs.readFileSync(path.join(server.dataDir, 'secrets.json'), 'utf8'),
  );
  return new SignJWT({ role: 'authenticated', sub: ada.user.id })
    .setProtectedHeader({ alg: 'HS256' })
    .setExpirationTime(Math.ceil(Date.now() / 1000) + seconds)
    .sign(Buffer.from(jwtSecret));
}

test('a socket needs the key', async () => {
  await expect(rawSocket({ ...server, key: 'wrong' })).rejects.toThrow(/401/);
});

test.each([
  ['text', 'hello'],
  ['a short array', '[1]'],
  ['a broadcast with no event', '["1","1","realtime:a","broadcast",5]'],
  ['no bytes', Buffer.alloc(0)],
  ['bytes cut short', Buffer.from([3, 9, 9, 9, 9, 0, 1, 65])],
  ['bytes that hold bad JSON', Buffer.from([3, 0, 0, 1, 1, 0, 1, 65, 65, 123])],
])('a malformed frame (%s) closes only its own socket', async (_name, frame) => {
  const [sender, bystander] = [await rawSocket(server), await rawSocket(server)];
  sender.socket.send(frame);
  expect(await sender.closed).toBe(1007);
  expect((await heartbeat(bystander)).status).toBe('ok');
});

test('a join is refused with its reason', async () => {
  const { ask } = await rawSocket(server);
  const reason = async (payload) => (await ask('realtime:a', 'phx_join', payload)).response.reason;
  expect(await reason({ access_token: 'forged' })).toMatch(/MalformedJWT/);
  expect(await reason({ access_token: await tokenLasting(-5) })).toMatch(/expired/);
  expect(await reason({ config: { postgres_changes: [{ event: '*' }] } })).toMatch(
    /postgres_changes/,
  );
  for (let n = 0; n < 100; n++) await ask(`realtime:${n}`, 'phx_join', {});
  expect(await reason({})).toMatch(/Too many channels/);
});

test('a channel closes when its token expires, unless it was given a new one', async () => {
  const { ask, send, frames } = await rawSocket(server);
  const access_token = await tokenLasting(2);
  await ask('realtime:renewed', 'phx_join', { access_token });
  await ask('realtime:expiring', 'phx_join', { access_token });
  send([null, null, 'realtime:renewed', 'access_token', { access_token: await tokenLasting(60) }]);
  await expect
    .poll(() => frames.slice(2).map(([, , topic, event]) => `${topic} ${event}`))
    .toEqual(['realtime:expiring system', 'realtime:expiring phx_close']);
});

test('someone whose socket is cut is no longer present', async () => {
  const [watcher, leaver] = [await join(ada, 'room'), await rawSocket(server)];
  await leaver.ask('realtime:room', 'phx_join', { config: { presence: { key: 'leaver' } } });
  await leaver.ask('realtime:room', 'presence', { event: 'track', payload: {} });
  await expect.poll(() => Object.keys(watcher.channel.presenceState())).toEqual(['leaver']);
  leaver.socket.terminate();
  await expect.poll(() => watcher.channel.presenceState()).toEqual({});
});

// supabase-js 2.109 keeps the replaced state beside the new one, so this reads the frames.
test('tracking again is a join and a leave in one', async () => {
  const { ask, frames } = await rawSocket(server);
  await ask('realtime:desk', 'phx_join', { config: { presence: { key: 'me', enabled: true } } });
  for (const cell of ['A1', 'B2'])
    await ask('realtime:desk', 'presence', { event: 'track', payload: { cell } });
  const [first, second] = frames
    .filter((frame) => frame[3] === 'presence_diff')
    .map((frame) => frame[4]);
  expect(second).toMatchObject({ joins: { me: { metas: [{ cell: 'B2' }] } }, leaves: first.joins });
});

test('a batch over HTTP is accepted, and its denied messages vanish', async () => {
  const topic = randomUUID();
  await ada.rpc('set_pass', { topic, may_write: false });
  const [inside, outside] = [
    await join(ada, topic, { private: true }),
    await join(server.client(), topic),
  ];
  const messages = [true, false].map((isPrivate) => ({
    topic,
    event: 'posted',
    private: isPrivate,
  }));
  expect((await request(server, '/realtime/v1/api/broadcast', { body: { messages } })).status).toBe(
    202,
  );
  await ada.rpc('announce', { topic, payload: {} });
  await expect.poll(outside.events).toEqual(['posted']);
  await expect.poll(inside.events).toEqual(['news']);
});

test('a client that stops reading is dropped, and the others hear everything', async () => {
  const [stalled, sender] = [await rawSocket(server), await rawSocket(server)];
  await stalled.ask('realtime:busy', 'phx_join', {});
  await sender.ask('realtime:busy', 'phx_join', {
    config: { broadcast: { ack: true, self: true } },
  });
  stalled.socket.pause();
  const message = { event: 'large', payload: 'x'.repeat(250_000) };
  for (let n = 0; n < 160; n++) await sender.ask('realtime:busy', 'broadcast', message);
  expect(sender.frames.filter((frame) => frame[3] === 'broadcast')).toHaveLength(160);

  stalled.socket.resume();
  expect(await stalled.closed).toBe(1006);
  expect(stalled.frames.length).toBeLessThan(160);
});

test('a flood closes its own socket, and reaches others only up to the limit', async () => {
  const [flooder, bystander] = [await rawSocket(server), await rawSocket(server)];
  for (const client of [flooder, bystander]) await client.ask('realtime:flood', 'phx_join', {});
  for (let n = 0; n < 5000; n++)
    flooder.send([null, null, 'realtime:flood', 'broadcast', { event: 'spam' }]);
  expect(await flooder.closed).toBe(1008);
  await heartbeat(bystander);
  expect(bystander.frames.filter((frame) => frame[3] === 'broadcast')).toHaveLength(999);
});

test('a long query delays no heartbeat or broadcast', async () => {
  const client = await rawSocket(server);
  let isQueryDone = false;
  const query = ada.rpc('spin', { seconds: 3 }).then(() => (isQueryDone = true));
  await client.ask('realtime:lively', 'phx_join', { config: { broadcast: { ack: true } } });
  for (let n = 0; n < 50; n++) await client.ask('realtime:lively', 'broadcast', { event: 'tick' });
  await heartbeat(client);
  expect(isQueryDone).toBe(false);
  await query;
});

test('200 clients come back at once after a restart, and all hear the next message', async () => {
  await ada.rpc('set_pass', { topic: 'crowd', may_write: false });
  const connect = async () => {
    const client = await rawSocket(server);
    const payload = { access_token: ada.token, config: { private: true } };
    expect((await client.ask('realtime:crowd', 'phx_join', payload)).status).toBe('ok');
    return client;
  };
  const before = await Promise.all(Array.from({ length: 200 }, connect));
  await server.restart();
  expect(new Set(await Promise.all(before.map(({ closed }) => closed)))).toEqual(new Set([1012]));

  const after = await Promise.all(before.map(connect));
  await ada.rpc('announce', { topic: 'crowd', payload: {} });
  await expect
    .poll(() => after.filter(({ frames }) => frames.at(-1)[3] === 'broadcast').length)
    .toBe(200);
});
