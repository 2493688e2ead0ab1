import type { ReactNode } from 'react';
import { Field } from '../../../ui/Field.tsx';
import { Select, type Option } from '../../../ui/Select.tsx';
import type { Outline } from '../../../widgets/starter/outline.ts';
import type { Calculation, ColumnWish, Wishes } from '../../../widgets/starter/plan.ts';
import styles from './BoardFields.module.css';

const NONE = 'none';

interface BoardFieldsProps {
  /** Undefined until the rows have been looked at. */
  outline: Outline | undefined;
  wishes: Wishes;
  onChange: (wishes: Wishes) => void;
}

/** The guesses that a starter board is built on, each of which can be overruled. */
export function BoardFields({ outline, wishes, onChange }: BoardFieldsProps): ReactNode {
  const calculations: Option<Calculation>[] = [
    { value: 'sum', label: 'A total' },
    { value: 'mean', label: 'An average' },
    { value: 'latest', label: 'A level: the latest', disabled: !outline?.chosen.time },
  ];

  function columnField(wish: ColumnWish, label: string, none: string): ReactNode {
    const columns = (outline?.choosable[wish] ?? []).map((it) => ({
      value: it.id,
      label: it.name,
    }));
    // How one measure is calculated says nothing of the next.
    const kept = wish === 'measure' ? { ...wishes, calculation: undefined } : wishes;
    return (
      <Field label={label}>
        <Select
          size="sm"
          placeholder="Automatic"
          disabled={!outline}
          value={outline && (outline.chosen[wish] ?? NONE)}
          options={[...columns, { value: NONE, label: none }]}
          onChange={(id) => onChange({ ...kept, [wish]: id === NONE ? null : id })}
        />
      </Field>
    );
  }

  return (
    <div className={styles.fields}>
      {columnField('measure', 'Main measure', 'Number of rows')}
      <Field label="Shown as">
        <Select
          size="sm"
          placeholder={outline ? 'A count' : 'Automatic'}
          disabled={!outline?.calculation}
          value={outline?.calculation}
          options={calculations}
          onChange={(calculation) =>
            onChange({ ...wishes, measure: outline?.chosen.measure, calculation })
          }
        />
      </Field>
      {columnField('time', 'Main date', 'None')}
      {columnField('breakdown', 'Breakdown', 'None')}
    </div>
  );
}
