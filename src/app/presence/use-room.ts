import { useEffect } from 'react';
import { roomOf } from './room.ts';

/** Is in a stream's room while mounted. `topic` is the stream's own, once that is known. */
export function useRoom(streamId: string, topic: string | undefined): void {
  useEffect(() => (topic ? roomOf(streamId).hold(topic) : undefined), [streamId, topic]);
}
