/** Plain sockets on both sides, so that a client costs the same against either server. */
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import WebSocket from 'ws';
import type { TestServer } from '../../support/server.ts';
import { timed } from './measure.ts';

const HEARTBEAT_EVERY_MS = 50;

async function connect(url: string) {
  const socket = new WebSocket(url);
  await once(socket, 'open');
  return socket;
}

export async function nextMessage(socket: WebSocket): Promise<string> {
  const [data] = await once(socket, 'message');
  return String(data);
}

export async function startRelay() {
  const child = fork(path.join(import.meta.dirname, 'relay-server.js'));
  const [{ port }] = await once(child, 'message');
  return { connect: () => connect(`ws://127.0.0.1:${port}`), stop: () => child.kill() };
}

export function connectToRealtime({ url, key }: TestServer) {
  return connect(`${url.replace('http', 'ws')}/realtime/v1/websocket?apikey=${key}&vsn=2.0.0`);
}

async function ask(socket: WebSocket, topic: string, event: string, payload: object) {
  socket.send(JSON.stringify(['1', '1', topic, event, payload]));
  const reply = await nextMessage(socket);
  assert.equal(JSON.parse(reply)[4].status, 'ok', reply);
}

export function heartbeat(socket: WebSocket) {
  return ask(socket, 'phoenix', 'heartbeat', {});
}

export function join(socket: WebSocket, topic: string, token: string) {
  return ask(socket, `realtime:${topic}`, 'phx_join', {
    config: { private: true },
    access_token: token,
  });
}

/** How long after `send` began each subscriber had read the message. */
export async function deliver(subscribers: WebSocket[], pauseMs: number, send: () => unknown) {
  await sleep(pauseMs);
  const arrivals = subscribers.map(async (socket) => {
    const frame = JSON.parse(await nextMessage(socket));
    return { frame, at: performance.now() };
  });
  const start = performance.now();
  const [received] = await Promise.all([Promise.all(arrivals), send()]);
  return received.map(({ frame, at }) => ({ frame, ms: at - start }));
}

/** The round trip of each heartbeat sent while some work is under way. */
export async function heartbeatsDuring(server: TestServer, work: () => Promise<unknown>) {
  const socket = await connectToRealtime(server);
  const roundTrips: number[] = [];
  let isWorking = true;
  async function beat() {
    while (isWorking) {
      roundTrips.push(await timed(() => heartbeat(socket)));
      await sleep(HEARTBEAT_EVERY_MS);
    }
    socket.close();
  }
  await Promise.all([beat(), work().finally(() => (isWorking = false))]);
  return roundTrips;
}
