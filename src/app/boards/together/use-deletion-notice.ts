import { useAtomValue } from 'jotai';
import { useEffect, useEffectEvent, useRef } from 'react';
import type { Widget } from '../../../model/board.ts';
import { showToast } from '../../../ui/toast.ts';
import { membersByUserAtom } from '../../accounts/workspace-atoms.ts';
import { boardStreamAtom } from '../../state/atoms.ts';
import { useBoard } from '../board-context.ts';
import { describeActivity } from './describe-activity.ts';

/** Says who deleted the widget that this person is editing, moving or resizing, and offers it back. */
export function useDeletionNotice(widget: Widget | undefined): void {
  const { boardId, editor } = useBoard();
  const { entities } = useAtomValue(boardStreamAtom(boardId));
  const members = useAtomValue(membersByUserAtom);

  const tell = useEffectEvent((lost: Widget) => {
    if (!entities || entities.widgets.has(lost.id)) return;
    const [latest] = [...entities.board_activity.values()]
      .filter(({ widget_id }) => widget_id === lost.id)
      .toSorted((a, b) => Date.parse(b.happened_at) - Date.parse(a.happened_at));
    // A deletion made here shows before the activity has it, and has its own message.
    if (!latest?.verbs.includes('deleted')) return;
    const name = members.get(latest.actor_id ?? '')?.name ?? 'Someone';
    showToast(`${name} ${describeActivity(latest)} while you were working on it.`, {
      action: editor && { label: 'Restore', onClick: () => editor.restore(lost) },
    });
  });

  const held = useRef(widget);
  useEffect(() => {
    if (held.current) tell(held.current);
    held.current = widget;
  }, [widget]);
}
