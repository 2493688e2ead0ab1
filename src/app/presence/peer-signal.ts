import { atom, type Atom } from 'jotai';
import { atomFamily } from 'jotai-family';
import type * as z from 'zod/mini';
import { peersAtom, type Peer } from './peers.ts';
import { roomOf } from './room.ts';

export interface PeerValue<Value> {
  peer: Peer;
  value: Value;
}

export interface PeerSignal<Value> {
  /** Sets this tab's value in a room, where it stands until replaced. Null takes it back. */
  share: (streamId: string, value: Value | null) => void;
  /** What the other tabs in a room are sharing. */
  atom: (streamId: string) => Atom<PeerValue<Value>[]>;
}

/** Declares something that tabs show each other, such as a cursor. Call it outside any component. */
export function peerSignal<Value>(name: string, schema: z.ZodMiniType<Value>): PeerSignal<Value> {
  function valuesAtom(streamId: string): Atom<PeerValue<Value>[]> {
    const heardAtom = atom((get) => get(roomOf(streamId).heardAtom).get(name));
    return atom((get) => {
      const heard = get(heardAtom);
      return get(peersAtom(streamId)).flatMap((peer) => {
        const parsed = heard?.has(peer.key) ? schema.safeParse(heard.get(peer.key)) : undefined;
        return parsed?.success ? [{ peer, value: parsed.data }] : [];
      });
    });
  }

  return {
    share: (streamId, value) => roomOf(streamId).share(name, value),
    atom: atomFamily(valuesAtom),
  };
}
