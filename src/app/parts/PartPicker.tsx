import { useState, type ReactNode } from 'react';
import type { Dataset } from '../../model/dataset.ts';
import { partNames } from '../../model/part.ts';
import { Field } from '../../ui/Field.tsx';
import { Select } from '../../ui/Select.tsx';
import { Row } from '../../ui/Stack.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { FieldContext } from '../../ui/field-context.ts';

// No part is named by spaces alone.
const NONE = ' ';
const NEW = '  ';

interface PartPickerProps {
  label: string;
  hint?: ReactNode;
  dataset: Dataset;
  /** Offers the choice of no part, in these words. */
  none?: string;
  /** What a new part's name starts as. */
  suggestion?: string;
  value: string | undefined;
  onChange: (part: string | undefined) => void;
}

/** One of a dataset's parts, or a new one. */
export function PartPicker(props: PartPickerProps): ReactNode {
  const { label, hint, dataset, none, suggestion = '', value, onChange } = props;
  const names = partNames(dataset.parts);
  // Typing "Lyon Sud" passes through "Lyon", which must not take the field away.
  const [isTyping, setTyping] = useState(false);
  const isNew = isTyping || (value !== undefined && !names.includes(value));
  const options = [
    ...(none ? [{ value: NONE, label: none }] : []),
    ...names.map((name) => ({ value: name, label: name })),
    { value: NEW, label: 'A new part…' },
  ];

  function choose(option: string): void {
    setTyping(option === NEW);
    if (option === NEW) onChange(suggestion);
    else onChange(option === NONE ? undefined : option);
  }

  return (
    <Field label={label} hint={hint}>
      <Row even>
        <Select value={isNew ? NEW : (value ?? NONE)} options={options} onChange={choose} />
        {isNew && (
          <FieldContext value={{}}>
            <TextInput
              aria-label="Name of the new part"
              placeholder="Its name"
              maxLength={200}
              value={value ?? ''}
              onFocus={() => setTyping(true)}
              onChange={(event) => onChange(event.target.value)}
            />
          </FieldContext>
        )}
      </Row>
    </Field>
  );
}
