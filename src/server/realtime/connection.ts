import type { WebSocket } from 'ws';
import { log } from '../log.ts';
import type { Authority } from './access.ts';
import { allowance } from './allowance.ts';
import { Channel, joinSchema, type Link } from './channel.ts';
import {
  decodeFrame,
  encodeFrame,
  type Frame,
  type IncomingFrame,
  type Version,
} from './frames.ts';
import type { Rooms } from './rooms.ts';

const MAX_CHANNELS = 100;
const MAX_UNSENT_BYTES = 8 * 1024 * 1024;
const CLOSE_MALFORMED = 1007;
const CLOSE_FLOODING = 1008;

type Handshake = Pick<Link, 'version' | 'apiKey' | 'rooms' | 'authority'>;

/** One client's socket, and the channels that it carries. */
export class Connection implements Link {
  readonly version: Version;
  readonly apiKey: string;
  readonly rooms: Rooms;
  readonly authority: Authority;
  readonly #socket: WebSocket;
  readonly #channels = new Map<string, Channel>();
  /** Hosted's free plan allows a whole project 100 messages a second. */
  readonly #maySend = allowance(1000, 10_000);

  constructor(socket: WebSocket, handshake: Handshake) {
    this.version = handshake.version;
    this.apiKey = handshake.apiKey;
    this.rooms = handshake.rooms;
    this.authority = handshake.authority;
    this.#socket = socket;
    socket.on('message', (data: Buffer, isBinary) => this.#read(data, isBinary));
    socket.on('error', (err) => log.debug({ err }, 'A socket failed'));
    socket.on('close', () => this.#channels.forEach((channel) => channel.end()));
  }

  write(data: string | Buffer, binary = false): void {
    if (this.#socket.readyState !== this.#socket.OPEN) return;
    if (this.#socket.bufferedAmount <= MAX_UNSENT_BYTES) return this.#socket.send(data, { binary });
    log.warn('Dropped a socket whose client had stopped reading');
    this.#socket.terminate();
  }

  send(frame: Frame): void {
    this.write(encodeFrame(frame, this.version));
  }

  reply({ joinRef, ref, topic }: Frame, status: 'ok' | 'error', response: object = {}): void {
    this.send({ joinRef, ref, topic, event: 'phx_reply', payload: { status, response } });
  }

  forget(channel: Channel): void {
    this.#channels.delete(channel.topic);
  }

  usesAnyOf(sessions: string[]): boolean {
    return [...this.#channels.values()].some(
      ({ session }) => session && sessions.includes(session),
    );
  }

  #read(data: Buffer, isBinary: boolean): void {
    if (this.#socket.readyState !== this.#socket.OPEN) return;
    if (!this.#maySend()) {
      const reason = 'Too many messages per second';
      this.#channels.forEach((channel) => channel.shutDown(reason));
      return this.#socket.close(CLOSE_FLOODING, reason);
    }
    try {
      this.#route(decodeFrame(data, isBinary, this.version));
    } catch (err) {
      log.debug({ err }, 'Closed a socket that sent a malformed frame');
      this.#socket.close(CLOSE_MALFORMED, `Malformed frame for protocol ${this.version}`);
    }
  }

  #route(frame: IncomingFrame): void {
    if (frame.topic === 'phoenix' && frame.event === 'heartbeat') return this.reply(frame, 'ok');
    if (frame.event === 'phx_join') return this.#join(frame);
    const channel = this.#channels.get(frame.topic);
    if (channel) {
      const isStale = Boolean(frame.joinRef) && frame.joinRef !== channel.joinRef;
      if (!isStale) channel.receive(frame);
    } else if (frame.event === 'phx_leave') this.reply(frame, 'ok');
    else this.reply(frame, 'error', { reason: 'unmatched topic' });
  }

  #join(frame: Frame): void {
    const refuse = (reason: string): void => this.reply(frame, 'error', { reason });
    if (!/^realtime:./.test(frame.topic)) return refuse('unmatched topic');
    const { data: join, error } = joinSchema.safeParse(frame.payload);
    if (error) return refuse(`Unsupported join option: ${error.issues[0]?.path.join('.')}`);

    this.#channels.get(frame.topic)?.end();
    if (this.#channels.size >= MAX_CHANNELS) {
      return refuse('ChannelRateLimitReached: Too many channels');
    }
    const channel = new Channel(this, frame, join);
    this.#channels.set(frame.topic, channel);
    void channel.join(frame);
  }
}
