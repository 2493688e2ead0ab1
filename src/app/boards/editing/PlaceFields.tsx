import {
  ArrowDown,
  ArrowLeft,
  ArrowRight,
  ArrowUp,
  ChevronsDownUp,
  ChevronsLeftRight,
  ChevronsRightLeft,
  ChevronsUpDown,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../../../ui/IconButton.tsx';
import { Row } from '../../../ui/Stack.tsx';
import { Section } from '../../../widgets/controls/Section.tsx';
import type { BoardEditor } from './board-editor.ts';
import { stepWidget } from './widget-edits.ts';

const BUTTONS = [
  { label: 'Move left', icon: ArrowLeft, action: 'move', dx: -1, dy: 0 },
  { label: 'Move up', icon: ArrowUp, action: 'move', dx: 0, dy: -1 },
  { label: 'Move down', icon: ArrowDown, action: 'move', dx: 0, dy: 1 },
  { label: 'Move right', icon: ArrowRight, action: 'move', dx: 1, dy: 0 },
  { label: 'Narrower', icon: ChevronsRightLeft, action: 'resize', dx: -1, dy: 0 },
  { label: 'Wider', icon: ChevronsLeftRight, action: 'resize', dx: 1, dy: 0 },
  { label: 'Shorter', icon: ChevronsDownUp, action: 'resize', dx: 0, dy: -1 },
  { label: 'Taller', icon: ChevronsUpDown, action: 'resize', dx: 0, dy: 1 },
] as const;

/** For those who can neither drag nor press arrow keys, as on a phone. */
export function PlaceFields({
  editor,
  widgetId,
}: {
  editor: BoardEditor;
  widgetId: string;
}): ReactNode {
  return (
    <Section title="Place and size">
      <Row justify="space-between" gap={1}>
        {BUTTONS.map(({ label, icon, action, ...step }) => (
          <IconButton
            key={label}
            variant="secondary"
            icon={icon}
            label={label}
            onClick={() => stepWidget(editor, widgetId, action, step)}
          />
        ))}
      </Row>
    </Section>
  );
}
