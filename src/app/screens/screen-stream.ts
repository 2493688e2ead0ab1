import type { Screen } from '../../model/screen.ts';
import { entityStream } from '../live/entity-stream.ts';

/** Followed by the screen itself, and by whoever has /screens open. */
export const screenStreamAtom = entityStream<{ screens: Screen }>({ screens: 'id' });
