/** Supabase Realtime's Broadcast and Presence, which Lite lacks. */
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { log } from '../log.ts';
import { claimsOfApiKey } from '../tokens.ts';
import type { Authority } from './access.ts';
import { Connection } from './connection.ts';
import { MAX_PAYLOAD_BYTES } from './frames.ts';
import { Rooms } from './rooms.ts';
import type { StoredMessage } from './store.ts';

const MAX_CONNECTIONS = 5000;
const PING_EVERY_MS = 30_000;
const CLOSE_SIGNED_OUT = 1008;
const CLOSE_RESTARTING = 1012;

export class Gateway {
  readonly rooms = new Rooms();
  readonly #authority: Authority;
  readonly #server = new WebSocketServer({ noServer: true, maxPayload: 4 * MAX_PAYLOAD_BYTES });
  readonly #connections = new WeakMap<WebSocket, Connection>();
  readonly #silent = new WeakSet<WebSocket>();
  readonly #pings = setInterval(() => this.#dropSilentSockets(), PING_EVERY_MS).unref();

  constructor(authority: Authority) {
    this.#authority = authority;
  }

  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    const refuse = (status: string): void => {
      stream.on('error', () => {});
      stream.end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n`, () => stream.destroy());
    };
    const [path, search] = (request.url ?? '').split('?');
    const query = new URLSearchParams(search);
    const apiKey = query.get('apikey') ?? '';
    const version = query.get('vsn') ?? '1.0.0';
    if (path !== '/realtime/v1/websocket') return refuse('404 Not Found');
    if (!claimsOfApiKey(apiKey, this.#authority.secrets)) return refuse('401 Unauthorized');
    if (version !== '1.0.0' && version !== '2.0.0') return refuse('400 Bad Request');
    if (this.#server.clients.size >= MAX_CONNECTIONS) return refuse('429 Too Many Requests');

    this.#server.handleUpgrade(request, stream, head, (socket) => {
      socket.on('pong', () => this.#silent.delete(socket));
      const handshake = { version, apiKey, rooms: this.rooms, authority: this.#authority } as const;
      this.#connections.set(socket, new Connection(socket, handshake));
    });
  }

  deliver({ id, topic, event, json, private: isPrivate }: StoredMessage): void {
    const body = Buffer.from(json);
    if (body.length > MAX_PAYLOAD_BYTES) {
      return log.warn({ event, bytes: body.length }, 'Dropped an oversized Realtime message');
    }
    this.rooms.find({ name: topic, isPrivate })?.broadcast({ id, event, encoding: 'json', body });
  }

  /** Makes every client reconnect, which is its cue to catch up. */
  disconnectAll(): void {
    for (const socket of this.#server.clients) socket.close(CLOSE_RESTARTING, 'Restarting');
  }

  /** Their clients come back, and are refused each private channel. */
  disconnect(sessions: string[]): void {
    for (const socket of this.#server.clients) {
      if (this.#connections.get(socket)?.usesAnyOf(sessions))
        socket.close(CLOSE_SIGNED_OUT, 'Signed out');
    }
  }

  close(): void {
    clearInterval(this.#pings);
    this.disconnectAll();
    this.#server.close();
  }

  #dropSilentSockets(): void {
    for (const socket of this.#server.clients) {
      if (this.#silent.has(socket)) socket.terminate();
      else socket.ping();
      this.#silent.add(socket);
    }
  }
}
