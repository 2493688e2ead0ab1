import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Column, ColumnId } from '../../model/column.ts';
import { Button } from '../../ui/Button.tsx';
import { Checkbox } from '../../ui/Checkbox.tsx';
import { Popover } from '../../ui/Popover.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { describeKey } from './rewrite.ts';

interface KeyProps {
  columns: Column[];
  value: ColumnId[];
  onChange: (key: ColumnId[]) => void;
}

export function KeyColumns({ columns, value, onChange }: KeyProps): ReactNode {
  return (
    <Stack gap={2} role="group" aria-label="Key columns">
      {columns.map(({ id, name }) => (
        <Checkbox
          key={id}
          label={name}
          checked={value.includes(id)}
          onChange={(checked) =>
            onChange(checked ? [...value, id] : value.filter((it) => it !== id))
          }
        />
      ))}
    </Stack>
  );
}

export function KeyPicker(props: KeyProps): ReactNode {
  const key = props.columns.filter(({ id }) => props.value.includes(id));
  const trigger = (
    <Button icon={KeyRound}>
      <span className="truncate">{describeKey(key) || 'Choose a key'}</span>
    </Button>
  );
  return (
    <Popover trigger={trigger} label="Key" width={260}>
      <KeyColumns {...props} />
    </Popover>
  );
}
