import { useAtomValue } from 'jotai';
import { useEffect, useMemo, useRef } from 'react';
import * as z from 'zod/mini';
import type { RowId } from '../../model/row.ts';
import { personColour } from '../../ui/colour-slot.ts';
import { peerSignal } from '../presence/peer-signal.ts';
import { client } from '../state/client.ts';
import type { Visitor } from './grid/GridRow.tsx';
import type { Grid } from './grid/use-grid.ts';

/** The typed value goes first, or others would be redrawing the cursor just as it reaches them. */
const VALUE_FIRST_MS = 100;

/** By ids rather than by position, since everyone sorts and filters for themselves. */
const activeCells = peerSignal(
  'cell',
  z.object({ rowId: z.number(), columnId: z.string(), isEditing: z.boolean() }),
);

/** Shares the active cell with the dataset's room, and returns who is in which row. */
export function useVisitors({ dataset, selection, draft }: Grid): Map<RowId, Visitor[]> {
  const { rowId: pinnedId, columnId } = draft?.pin ?? selection.anchor;
  const rowId = pinnedId === undefined ? undefined : client.outbox.realId(pinnedId);
  const isEditing = draft !== undefined;

  const wasEditing = useRef(false);
  useEffect(() => {
    const isOnACell = rowId !== undefined && columnId !== undefined;
    const share = (): void =>
      activeCells.share(dataset.id, isOnACell ? { rowId, columnId, isEditing } : null);
    const hasFinished = wasEditing.current && !isEditing;
    wasEditing.current = isEditing;
    if (!hasFinished) return share();
    const timer = setTimeout(share, VALUE_FIRST_MS);
    return () => clearTimeout(timer);
  }, [dataset.id, rowId, columnId, isEditing]);
  useEffect(() => () => activeCells.share(dataset.id, null), [dataset.id]);

  const others = useAtomValue(activeCells.atom(dataset.id));
  return useMemo(() => {
    const byRow = new Map<RowId, Visitor[]>();
    for (const { peer, value } of others) {
      const visitor = { ...value, name: peer.name, colour: personColour(peer.userId) };
      byRow.set(value.rowId, [...(byRow.get(value.rowId) ?? []), visitor]);
    }
    return byRow;
  }, [others]);
}
