import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { Widget } from '../../../model/board.ts';
import { newId } from '../../../model/id.ts';
import { Field } from '../../../ui/Field.tsx';
import { FormDialog } from '../../../ui/FormDialog.tsx';
import { Select } from '../../../ui/Select.tsx';
import { showToast } from '../../../ui/toast.ts';
import { client } from '../../state/client.ts';
import { boardsByNameAtom } from '../board-atoms.ts';
import { resolveLayout } from '../layout.ts';
import { freePlace } from './arrange.ts';

interface CopyToBoardProps {
  widget: Widget;
  title: string;
  onClose: () => void;
}

export function CopyToBoard({ widget, title, onClose }: CopyToBoardProps): ReactNode {
  const others = useAtomValue(boardsByNameAtom).filter(({ id }) => id !== widget.board_id);
  const [chosen, choose] = useState(others[0]?.id);
  const [, navigate] = useLocation();

  async function copy(signal: AbortSignal): Promise<void> {
    const board = others.find(({ id }) => id === chosen);
    if (!board) throw new Error('Choose a board to copy it to.');
    const there = await client.select('widgets', { board_id: board.id });
    const addition = {
      ...widget,
      ...freePlace(resolveLayout(there), widget),
      id: newId(),
      board_id: board.id,
    };
    await client.request('edit_widgets', { board: board.id, additions: [addition] }, { signal });
    showToast(`Copied to “${board.name}”`, {
      action: { label: 'Open', onClick: () => navigate(`/boards/${board.id}`) },
    });
  }

  return (
    <FormDialog
      title={`Copy “${title}”`}
      description="The copy keeps its own settings, and follows the other board’s filters."
      submitLabel="Copy"
      onSubmit={copy}
      onClose={onClose}
    >
      <Field label="To the board">
        <Select
          value={chosen}
          options={others.map(({ id, name }) => ({ value: id, label: name }))}
          onChange={choose}
        />
      </Field>
    </FormDialog>
  );
}
