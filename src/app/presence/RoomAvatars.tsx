import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import { AvatarStack } from '../../ui/Avatar.tsx';
import { userIdAtom } from '../state/session.ts';
import { peersAtom } from './peers.ts';

/** The other people in a room, each once however many tabs they have open. */
export function RoomAvatars({ streamId }: { streamId: string }): ReactNode {
  const ownId = useAtomValue(userIdAtom);
  const others = useAtomValue(peersAtom(streamId)).filter(({ userId }) => userId !== ownId);
  const people = new Map(others.map(({ userId, name }) => [userId, { id: userId, name }]));
  return people.size > 0 && <AvatarStack label="Also here" people={[...people.values()]} />;
}
