import { Move } from 'lucide-react';
import { useState, type KeyboardEvent, type ReactNode } from 'react';
import type { Widget } from '../../../model/board.ts';
import { Button } from '../../../ui/Button.tsx';
import { Tooltip } from '../../../ui/Tooltip.tsx';
import type { Step } from './arrange.ts';
import type { BoardEditor } from './board-editor.ts';
import { stepWidget } from './widget-edits.ts';

const STEPS: Partial<Record<string, Step>> = {
  ArrowLeft: { dx: -1, dy: 0 },
  ArrowRight: { dx: 1, dy: 0 },
  ArrowUp: { dx: 0, dy: -1 },
  ArrowDown: { dx: 0, dy: 1 },
};

interface MoveHandleProps {
  editor: BoardEditor;
  widget: Widget;
  title: string;
}

export function MoveHandle({ editor, widget, title }: MoveHandleProps): ReactNode {
  const [announcement, announce] = useState('');

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    const step = STEPS[event.key];
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const place = stepWidget(editor, widget.id, event.shiftKey ? 'resize' : 'move', step);
    if (!place) return;
    announce(`Column ${place.x + 1}, row ${place.y + 1}, ${place.w} wide, ${place.h} high`);

    const cell = event.currentTarget.closest('.react-grid-item');
    const follow = (): void => cell?.scrollIntoView({ block: 'nearest' });
    cell?.addEventListener('transitionend', follow, { once: true });
  }

  return (
    <>
      <Tooltip content="Drag, or use the arrow keys. With Shift they resize.">
        <Button
          variant="ghost"
          size="sm"
          icon={Move}
          aria-label={`Move or resize ${title}`}
          data-square
          data-grip
          style={{ cursor: 'inherit' }}
          onKeyDown={onKeyDown}
          onBlur={() => announce('')}
        />
      </Tooltip>
      <span aria-live="polite" className="visually-hidden">
        {announcement}
      </span>
    </>
  );
}
