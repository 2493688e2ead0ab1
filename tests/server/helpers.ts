import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import type { RealtimeChannelOptions, SupabaseClient } from '@supabase/supabase-js';
import { afterAll, expect, onTestFinished, vi } from 'vitest';
import WebSocket from 'ws';
import { scratchFolder } from '../support/cli.ts';
import {
  FIXTURE_MIGRATIONS,
  type ServerOptions,
  startServer,
  type TestServer,
} from '../support/server.ts';

export const newEmail = () => `${randomUUID()}@example.com`;
export const eventually = <T>(check: () => T | Promise<T>) =>
  vi.waitFor(check, { timeout: 45_000 });

/** A server with the fixture schema, for the whole file. Await it at the top level. */
export async function fileServer(options: ServerOptions = {}) {
  const server = await startServer({ migrations: FIXTURE_MIGRATIONS, ...options });
  afterAll(() => server.stop());
  return server;
}

/** A server with the fixture schema, for the running test alone. */
export async function ownServer(options: ServerOptions = {}) {
  const server = await startServer({ migrations: FIXTURE_MIGRATIONS, ...options });
  onTestFinished(() => server.stop());
  return server;
}

export function ownFolder() {
  const folder = scratchFolder();
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The fixture's migrations, as a later release with one more would have them. */
export function laterMigrations(sql: string) {
  const folder = ownFolder();
  fs.cpSync(FIXTURE_MIGRATIONS, folder, { recursive: true });
  fs.writeFileSync(path.join(folder, '002_later.sql'), sql);
  return folder;
}

/** A request with the API key. An object body is sent as JSON, by POST. */
export function request(
  server: { url: string; key: string },
  route: string,
  {
    body,
    headers,
    ...init
  }: Omit<RequestInit, 'body' | 'headers'> & {
    body?: unknown;
    headers?: Record<string, string>;
  } = {},
) {
  return fetch(server.url + route, {
    method: body === undefined ? 'GET' : 'POST',
    redirect: 'manual',
    headers: { apikey: server.key, 'content-type': 'application/json', ...headers },
    body: typeof body === 'string' ? body : JSON.stringify(body),
    ...init,
  });
}

/** Where a link leads, without going there. */
export async function destinationOf(link: string) {
  return new URL((await fetch(link, { redirect: 'manual' })).headers.get('location')!);
}

/** Subscribes with the real client, and records what the channel hears and its states. */
export async function join(
  client: SupabaseClient,
  topic: string,
  config: RealtimeChannelOptions['config'] = {},
) {
  const heard = [];
  const states: string[] = [];
  const channel = client
    .channel(topic, { config })
    .on('broadcast', { event: '*' }, (message) => heard.push(message))
    .on('presence', { event: 'sync' }, () => {});
  const error = await new Promise<Error | undefined>((settled) => {
    channel.subscribe((state, reason) => {
      states.push(state);
      settled(reason);
    });
  });
  onTestFinished(() => channel.teardown());
  const send = (event: string, payload: unknown = {}) =>
    channel.send({ type: 'broadcast', event, payload });
  return { channel, heard, states, error, send, events: () => heard.map(({ event }) => event) };
}

/** A bare socket, for frames that the real client would never send. */
export async function rawSocket(server: TestServer, version = '2.0.0') {
  const address = `${server.url.replace('http', 'ws')}/realtime/v1/websocket`;
  const socket = new WebSocket(`${address}?apikey=${server.key}&vsn=${version}`);
  const frames = [];
  socket.on('message', (data: Buffer) => frames.push(JSON.parse(data.toString())));
  const closed = new Promise<number>((resolve) => socket.on('close', resolve));
  await once(socket, 'open');
  onTestFinished(() => socket.terminate());

  let refs = 0;
  const send = (frame: unknown) => socket.send(JSON.stringify(frame));
  async function ask(topic: string, event: string, payload: object) {
    const ref = String(++refs);
    const reply = () => frames.find((frame) => frame[1] === ref)?.[4];
    send([event === 'phx_join' ? ref : null, ref, topic, event, payload]);
    while (!reply()) await once(socket, 'message');
    return reply();
  }
  return { socket, frames, closed, send, ask };
}

export async function expectHealthy(server: TestServer) {
  await eventually(async () => expect((await fetch(`${server.url}/healthz`)).status).toBe(200));
}
