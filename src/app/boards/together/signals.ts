import { useEffect } from 'react';
import * as z from 'zod/mini';
import { peerSignal } from '../../presence/peer-signal.ts';

/** Boards differ in width from one window to the next, but not in height: `x` is a share, `y` pixels. */
export const cursors = peerSignal(
  'cursor',
  z.object({ x: z.number().check(z.gte(0), z.lte(1)), y: z.number().check(z.gte(0)) }),
);

/** The id of the widget that a tab is configuring, moving or resizing. */
export const focuses = peerSignal('widget', z.string());

export function useSharedFocus(boardId: string, widgetId: string | undefined): void {
  useEffect(() => {
    if (!widgetId) return undefined;
    focuses.share(boardId, widgetId);
    return () => focuses.share(boardId, null);
  }, [boardId, widgetId]);
}
