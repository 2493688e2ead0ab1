import { useAtomValue } from 'jotai';
import { Redo2, Undo2 } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { IconButton } from '../../../ui/IconButton.tsx';
import type { BoardEditor } from './board-editor.ts';

const COMMAND = /Mac|iP/.test(navigator.userAgent) ? '⌘' : 'Ctrl+';
/** These have an undo of their own, or hide the board. */
const KEEPS_KEYS = 'input:not([type=checkbox], [type=radio]), textarea, [role=dialog]';

/** The keyboard's undo and redo work for as long as these are on show. */
export function UndoButtons({ editor }: { editor: BoardEditor }): ReactNode {
  const { canUndo, canRedo } = useAtomValue(editor.stepsAtom);

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const key = event.key?.toLowerCase();
      if (!(event.ctrlKey || event.metaKey) || event.altKey || (key !== 'z' && key !== 'y')) return;
      if (event.target instanceof Element && event.target.closest(KEEPS_KEYS)) return;
      event.preventDefault();
      if (key === 'y' || event.shiftKey) editor.redo();
      else editor.undo();
    }
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, [editor]);

  return (
    <>
      <IconButton
        icon={Undo2}
        label="Undo my last change"
        shortcut={`${COMMAND}Z`}
        disabled={!canUndo}
        onClick={() => editor.undo()}
      />
      <IconButton
        icon={Redo2}
        label="Redo"
        shortcut={`${COMMAND}Shift+Z`}
        disabled={!canRedo}
        onClick={() => editor.redo()}
      />
    </>
  );
}
