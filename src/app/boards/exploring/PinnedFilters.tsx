import { dequal } from 'dequal';
import { useAtomValue } from 'jotai';
import { ChevronDown, Pin } from 'lucide-react';
import type { ReactNode } from 'react';
import { MAX_PINNED_FILTERS, type BoardView, type Pinned } from '../../../model/board.ts';
import { isTemporal } from '../../../model/column.ts';
import { withInferredTypes } from '../../../model/formula/check.ts';
import { Button } from '../../../ui/Button.tsx';
import { Checkbox } from '../../../ui/Checkbox.tsx';
import { FieldGroup } from '../../../ui/Field.tsx';
import { IconButton } from '../../../ui/IconButton.tsx';
import { Popover } from '../../../ui/Popover.tsx';
import { Stack } from '../../../ui/Stack.tsx';
import { describeValues, ValueList } from '../../../widgets/controls/ValuesPicker.tsx';
import { heading } from '../../../widgets/labels/columns.ts';
import { datasetsAtom } from '../../datasets/dataset-atoms.ts';
import { valueLoader } from '../../datasets/value-loader.ts';
import { calendarAtom } from '../../state/atoms.ts';
import styles from './FilterBar.module.css';
import { pinnedValues, withPinnedValues } from './pinned.ts';

interface PinnedFilterProps {
  pin: Pinned;
  view: BoardView;
  onChange: (view: BoardView) => void;
}

export function PinnedFilter({ pin, view, onChange }: PinnedFilterProps): ReactNode {
  const dataset = useAtomValue(datasetsAtom).get(pin.dataset);
  const { timeZone } = useAtomValue(calendarAtom);
  const column = withInferredTypes(dataset?.columns ?? []).find(({ id }) => id === pin.column)!;
  const values = pinnedValues(view, pin);
  const list = { column, values, timeZone };
  const trigger = (
    <Button size="sm" className={styles.pinned} data-set={values.length > 0 || undefined}>
      <span className="truncate">
        {heading(column)}: <b>{describeValues(list) || 'All'}</b>
      </span>
      <ChevronDown aria-hidden />
    </Button>
  );
  return (
    <Popover label={heading(column)} width={260} trigger={trigger}>
      <Stack gap={2}>
        <ValueList
          {...list}
          loadValues={valueLoader(pin.dataset)}
          onChange={(next) => onChange(withPinnedValues(view, pin, next))}
        />
        <Button size="sm" onClick={() => onChange(withPinnedValues(view, pin, []))}>
          Show all
        </Button>
      </Stack>
    </Popover>
  );
}

interface PinChoiceProps {
  datasetIds: string[];
  pins: Pinned[];
  onChange: (pins: Pinned[]) => void;
}

/** For editors: which columns everyone gets as dropdowns. */
export function PinChoice({ datasetIds, pins, onChange }: PinChoiceProps): ReactNode {
  const datasets = useAtomValue(datasetsAtom);
  const trigger = <IconButton icon={Pin} size="sm" label="Pin filters" className={styles.opener} />;
  return (
    <Popover label="Pin filters" width={280} trigger={trigger}>
      <Stack>
        <p className="muted">
          Everyone gets these as dropdowns on this board, {MAX_PINNED_FILTERS} at most.
        </p>
        {[...new Set([...datasetIds, ...pins.map(({ dataset }) => dataset)])]
          .flatMap((id) => datasets.get(id) ?? [])
          .map(({ id: dataset, name, columns }) => (
            <FieldGroup key={dataset} label={name}>
              {withInferredTypes(columns)
                .filter(({ type }) => !isTemporal(type))
                .map((column) => {
                  const pin = { dataset, column: column.id };
                  const others = pins.filter((it) => !dequal(it, pin));
                  return (
                    <Checkbox
                      key={column.id}
                      label={heading(column)}
                      checked={others.length < pins.length}
                      disabled={others.length >= MAX_PINNED_FILTERS}
                      onChange={(checked) => onChange(checked ? [...others, pin] : others)}
                    />
                  );
                })}
            </FieldGroup>
          ))}
      </Stack>
    </Popover>
  );
}
