import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { TokenError } from '../tokens.ts';
import { type Access, accessTo, type Authority } from './access.ts';
import { allowance } from './allowance.ts';
import { type Frame, type IncomingFrame, MAX_PAYLOAD_BYTES, type Version } from './frames.ts';
import type { Member, Room, RoomName, Rooms } from './rooms.ts';

const flag = z.boolean().nullish();

export const joinSchema = z.object({
  access_token: z.string().nullish(),
  config: z
    .object({
      private: flag,
      broadcast: z.object({ ack: flag, self: flag }).nullish(),
      presence: z.object({ key: z.string().max(512).nullish(), enabled: flag }).nullish(),
      postgres_changes: z.array(z.unknown()).max(0).nullish(),
    })
    .default({}),
});

type Join = z.infer<typeof joinSchema>;

const tokenSchema = z.object({ access_token: z.string() });
const presenceSchema = z.discriminatedUnion('event', [
  z.object({ event: z.literal('track'), payload: z.record(z.string(), z.unknown()).default({}) }),
  z.object({ event: z.literal('untrack') }),
]);

const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

/** What a channel needs of its socket. */
export interface Link {
  readonly version: Version;
  readonly apiKey: string;
  readonly rooms: Rooms;
  readonly authority: Authority;
  write(data: Buffer, binary: boolean): void;
  send(frame: Frame): void;
  reply(to: Frame, status: 'ok' | 'error', response?: object): void;
  forget(channel: Channel): void;
}

class Denied extends Error {}

function reasonFor(error: unknown): string {
  if (error instanceof Denied) return error.message;
  if (!(error instanceof TokenError))
    return 'UnableToConnectToProject: The database is unavailable';
  return error.expired
    ? 'InvalidJWTToken: Token has expired'
    : 'MalformedJWT: The token is not valid';
}

/** One socket's membership of one topic. */
export class Channel implements Member {
  readonly topic: string;
  readonly joinRef: string | null;
  readonly #link: Link;
  readonly #name: RoomName;
  readonly #config: Join['config'];
  readonly #presenceKey: string;
  readonly #mayCallPresence = allowance(5, 30_000);
  #token: string;
  #access?: Access;
  #room?: Room;
  #expiry?: NodeJS.Timeout;
  #hasEnded = false;

  constructor(link: Link, frame: Frame, { access_token, config }: Join) {
    this.topic = frame.topic;
    this.joinRef = frame.joinRef ?? frame.ref;
    this.#link = link;
    this.#name = {
      name: frame.topic.replace(/^realtime:/, ''),
      isPrivate: config.private === true,
    };
    this.#config = config;
    this.#presenceKey = config.presence?.key || randomUUID();
    this.#token = access_token && !access_token.startsWith('sb_') ? access_token : link.apiKey;
  }

  get version(): Version {
    return this.#link.version;
  }

  get session(): string | undefined {
    return this.#access?.session;
  }

  get hearsBroadcast(): boolean {
    return this.#access?.readBroadcast === true;
  }

  get hearsPresence(): boolean {
    return this.#access?.readPresence === true && this.#config.presence?.enabled === true;
  }

  write(data: Buffer, binary: boolean): void {
    this.#link.write(data, binary);
  }

  push(event: string, payload: unknown): void {
    this.#link.send({ joinRef: this.joinRef, ref: null, topic: this.topic, event, payload });
  }

  async join(frame: Frame): Promise<void> {
    try {
      await this.#authorize();
    } catch (error) {
      if (!this.#hasEnded) this.#link.reply(frame, 'error', { reason: reasonFor(error) });
      this.end();
    }
    if (this.#hasEnded) return;
    this.#room = this.#link.rooms.enter(this.#name, this);
    this.#link.reply(frame, 'ok', { postgres_changes: [] });
    if (this.hearsPresence) this.push('presence_state', this.#room.presenceState());
  }

  receive(frame: IncomingFrame): void {
    if (frame.event === 'phx_leave') {
      this.#link.reply(frame, 'ok');
      this.#close();
    } else if (!this.#room) this.#link.reply(frame, 'error', { reason: 'unmatched topic' });
    else if (frame.event === 'broadcast') this.#broadcast(frame, this.#room);
    else if (frame.event === 'presence') this.#presence(frame, this.#room);
    else if (frame.event === 'access_token') void this.#renew(frame);
  }

  /** Leaves without telling the client. */
  end(): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    clearTimeout(this.#expiry);
    this.#link.rooms.leave(this.#name, this);
    this.#link.forget(this);
  }

  /** The client reports CLOSED and does not rejoin by itself. */
  shutDown(message: string): void {
    if (this.#hasEnded) return;
    this.push('system', {
      extension: 'system',
      status: 'error',
      message,
      channel: this.#name.name,
    });
    this.#close();
  }

  #close(event: 'phx_close' | 'phx_error' = 'phx_close'): void {
    if (this.#hasEnded) return;
    const { joinRef, topic } = this;
    this.#link.send({ joinRef, ref: joinRef, topic, event, payload: {} });
    this.end();
  }

  /** The rights found here hold until the token changes or expires. */
  async #authorize(): Promise<void> {
    const token = this.#token;
    const access = await accessTo(this.#name, token, this.#link.authority);
    if (this.#hasEnded || token !== this.#token) return;
    this.#access = access;
    if (!this.hearsBroadcast && !this.hearsPresence) {
      throw new Denied(
        `Unauthorized: You do not have permissions to read from this Channel topic: ${this.#name.name}`,
      );
    }
    clearTimeout(this.#expiry);
    if (access.expiresAt === undefined) return;
    const remaining = Math.min(access.expiresAt - Date.now(), LONGEST_TIMEOUT_MS);
    this.#expiry = setTimeout(() => this.shutDown('Token has expired 0 seconds ago'), remaining);
  }

  async #renew(frame: Frame): Promise<void> {
    const token = tokenSchema.safeParse(frame.payload).data?.access_token;
    if (!token || token === this.#token || token.startsWith('sb_')) return;
    this.#token = token;
    try {
      await this.#authorize();
    } catch (error) {
      const isFinal = error instanceof Denied || error instanceof TokenError;
      if (isFinal) this.shutDown(reasonFor(error));
      else this.#close('phx_error');
    }
  }

  #broadcast(frame: IncomingFrame, room: Room): void {
    if (!frame.broadcast || !this.#access?.writeBroadcast) return;
    const { ack, self } = this.#config.broadcast ?? {};
    if (frame.bytes > MAX_PAYLOAD_BYTES) {
      if (ack) this.#link.reply(frame, 'error', { error: 'payload_size_exceeded' });
      return;
    }
    room.broadcast(frame.broadcast, self ? undefined : this);
    if (ack) this.#link.reply(frame, 'ok');
  }

  #presence(frame: IncomingFrame, room: Room): void {
    if (!this.#mayCallPresence()) return this.shutDown('Client presence rate limit exceeded');
    if (frame.bytes > MAX_PAYLOAD_BYTES) return this.shutDown('Track message size exceeded');
    const { data: call } = presenceSchema.safeParse(frame.payload);
    if (!call) return this.#link.reply(frame, 'error', { reason: 'Invalid presence message' });
    if (call.event === 'untrack') room.untrack(this);
    else if (this.#access?.writePresence) room.track(this, this.#presenceKey, call.payload);
    else return this.#link.reply(frame, 'error', { reason: 'Unauthorized' });
    this.#link.reply(frame, 'ok');
  }
}
