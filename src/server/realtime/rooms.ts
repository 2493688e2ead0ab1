import { randomBytes } from 'node:crypto';
import { type Broadcast, encodeBroadcast, type Version } from './frames.ts';

export interface Member {
  readonly version: Version;
  readonly hearsBroadcast: boolean;
  readonly hearsPresence: boolean;
  write(data: Buffer, binary: boolean): void;
  push(event: string, payload: unknown): void;
}

interface Presence {
  key: string;
  meta: { phx_ref: string };
}

type PresenceState = Record<string, { metas: object[] }>;

function byKey(presences: Iterable<Presence | undefined>): PresenceState {
  // Keys are the clients' own, so `__proto__` must be a key like any other.
  const state = Object.create(null) as PresenceState;
  for (const presence of presences) {
    if (presence) (state[presence.key] ??= { metas: [] }).metas.push(presence.meta);
  }
  return state;
}

/** Everyone who has joined one topic. */
export class Room {
  readonly members = new Set<Member>();
  readonly #presences = new Map<Member, Presence>();
  readonly #topic: string;

  constructor(topic: string) {
    this.#topic = topic;
  }

  broadcast(message: Broadcast, except?: Member): void {
    const frames: Partial<Record<Version, Buffer>> = {};
    for (const member of this.members) {
      if (member === except || !member.hearsBroadcast) continue;
      const { version } = member;
      const frame = (frames[version] ??= encodeBroadcast(this.#topic, message, version));
      if (frame) member.write(frame, message.encoding !== 'json');
    }
  }

  presenceState(): PresenceState {
    return byKey(this.#presences.values());
  }

  track(member: Member, key: string, state: object): void {
    const previous = this.#presences.get(member);
    const references = {
      phx_ref: randomBytes(9).toString('base64url'),
      phx_ref_prev: previous?.meta.phx_ref,
    };
    const presence = { key, meta: { ...state, ...references } };
    this.#presences.set(member, presence);
    this.#announce(presence, previous);
  }

  untrack(member: Member): void {
    const previous = this.#presences.get(member);
    if (this.#presences.delete(member)) this.#announce(undefined, previous);
  }

  #announce(joined?: Presence, left?: Presence): void {
    const diff = { joins: byKey([joined]), leaves: byKey([left]) };
    for (const member of this.members) {
      if (member.hearsPresence) member.push('presence_diff', diff);
    }
  }
}

/** A public and a private topic of one name are different rooms. */
export interface RoomName {
  name: string;
  isPrivate: boolean;
}

const idOf = ({ name, isPrivate }: RoomName): string => `${isPrivate}:${name}`;

export class Rooms {
  readonly #rooms = new Map<string, Room>();

  find(name: RoomName): Room | undefined {
    return this.#rooms.get(idOf(name));
  }

  enter(name: RoomName, member: Member): Room {
    const room = this.find(name) ?? new Room(`realtime:${name.name}`);
    this.#rooms.set(idOf(name), room);
    room.members.add(member);
    return room;
  }

  leave(name: RoomName, member: Member): void {
    const room = this.find(name);
    if (!room?.members.delete(member)) return;
    room.untrack(member);
    if (room.members.size === 0) this.#rooms.delete(idOf(name));
  }
}
