import { atom, type Atom } from 'jotai';
import { atomFamily } from 'jotai-family';
import { membersByUserAtom } from '../accounts/workspace-atoms.ts';
import { roomOf } from './room.ts';

/** Another tab, which may be one of the user's own. */
export interface Peer {
  key: string;
  userId: string;
  name: string;
}

/** Names come from the list of members, not from what a tab says of itself. */
export const peersAtom: (streamId: string) => Atom<Peer[]> = atomFamily((streamId: string) =>
  atom((get) => {
    const members = get(membersByUserAtom);
    return [...get(roomOf(streamId).tabsAtom)].flatMap(([key, userId]) => {
      const member = members.get(userId);
      return member ? [{ key, userId, name: member.name }] : [];
    });
  }),
);
