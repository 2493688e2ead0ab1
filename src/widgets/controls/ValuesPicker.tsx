import { ChevronDown, Search } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Column } from '../../model/column.ts';
import { formatCell } from '../../model/format.ts';
import type { Cell } from '../../model/row.ts';
import { Button } from '../../ui/Button.tsx';
import { Checkbox } from '../../ui/Checkbox.tsx';
import { Popover } from '../../ui/Popover.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import type { LoadValues } from '../contract.ts';
import { BLANK_LABEL } from '../labels/describe-filter.ts';
import { inOrder, valueOrder } from '../results/value-order.ts';
import styles from './controls.module.css';
import { useColumnValues } from './use-column-values.ts';

interface ValuesPickerProps {
  column: Column;
  values: Cell[];
  onChange: (values: Cell[]) => void;
  timeZone: string;
  loadValues?: LoadValues;
}

type Shown = Pick<ValuesPickerProps, 'column' | 'values' | 'timeZone'>;

function labelOf(cell: Cell, { column, timeZone }: Shown): string {
  return formatCell(cell, column, timeZone) || BLANK_LABEL;
}

export function describeValues(shown: Shown): string {
  return shown.values.map((cell) => labelOf(cell, shown)).join(', ');
}

/** Several of a column's values, ticked in a list that can be searched. */
export function ValuesPicker(props: ValuesPickerProps): ReactNode {
  const summary = describeValues(props) || 'Choose values…';
  const trigger = (
    <Button className={styles.picker}>
      <span className="truncate">{summary}</span>
      <ChevronDown aria-hidden />
    </Button>
  );
  return (
    <Popover label={`Values of ${props.column.name}`} width={260} trigger={trigger}>
      <ValueList {...props} />
    </Popover>
  );
}

export function ValueList(props: ValuesPickerProps): ReactNode {
  const { column, values, onChange, loadValues } = props;
  const [search, setSearch] = useState('');
  const [chosenAtFirst] = useState(values);
  const found = useColumnValues(loadValues, column.id, search);
  const typed = search !== '' && column.type === 'text' ? [search] : [];
  const known = [...new Set([...chosenAtFirst, ...found])];
  const order = valueOrder(column, known, 1);
  const ordered = order
    ? inOrder(
        known.map((key) => ({ key })),
        order,
      ).map(({ key }) => key)
    : known;
  const listed = [...new Set([...ordered, ...values, ...typed, null])].filter((cell) =>
    labelOf(cell, props).toLowerCase().includes(search.toLowerCase()),
  );

  return (
    <Stack gap={2}>
      <TextInput
        icon={Search}
        aria-label="Find or type a value"
        placeholder="Find or type a value"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <div className={styles.choices}>
        {listed.map((cell) => (
          <Checkbox
            key={JSON.stringify(cell)}
            label={
              <span className="truncate">
                {cell === search && !found.includes(cell) ? `“${search}”` : labelOf(cell, props)}
              </span>
            }
            checked={values.includes(cell)}
            onChange={(checked) =>
              onChange(checked ? [...values, cell] : values.filter((it) => it !== cell))
            }
          />
        ))}
      </div>
    </Stack>
  );
}
