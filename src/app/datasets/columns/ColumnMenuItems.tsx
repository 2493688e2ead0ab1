import { KeyRound, Link2, Palette, Pencil, Replace, SquareFunction, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { isStored, type Column } from '../../../model/column.ts';
import { MenuItem, MenuSeparator } from '../../../ui/Menu.tsx';
import type { OpenPanel } from '../panel.ts';

export function ColumnMenuItems({ column, open }: { column: Column; open: OpenPanel }): ReactNode {
  return (
    <>
      <MenuSeparator />
      <MenuItem icon={Pencil} onSelect={() => open({ kind: 'column', column })}>
        {column.type === 'number' ? 'Rename or format…' : 'Rename…'}
      </MenuItem>
      {column.type === 'text' && (
        <MenuItem icon={Palette} onSelect={() => open({ kind: 'values', column })}>
          Order and colours…
        </MenuItem>
      )}
      {isStored(column) && (
        <>
          <MenuItem icon={Replace} onSelect={() => open({ kind: 'type', column })}>
            Change type…
          </MenuItem>
          <MenuItem icon={KeyRound} onSelect={() => open({ kind: 'key' })}>
            Change key…
          </MenuItem>
        </>
      )}
      {column.lookup && (
        <MenuItem icon={Link2} onSelect={() => open({ kind: 'lookup', column })}>
          Edit lookup…
        </MenuItem>
      )}
      {column.formula !== undefined && (
        <MenuItem icon={SquareFunction} onSelect={() => open({ kind: 'formula', column })}>
          Edit formula…
        </MenuItem>
      )}
      <MenuSeparator />
      <MenuItem danger icon={Trash2} onSelect={() => open({ kind: 'delete-column', column })}>
        Delete column…
      </MenuItem>
    </>
  );
}
