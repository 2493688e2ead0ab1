import type { Factor } from '@supabase/supabase-js';
import { useState, type ReactNode } from 'react';
import { Field } from '../../../ui/Field.tsx';
import { Select } from '../../../ui/Select.tsx';
import { CodeField } from '../Form.tsx';
import { nameOf } from './factors.ts';

type Choice = Pick<Factor, 'id' | 'friendly_name'>;

interface FactorFieldsProps {
  factors: Choice[];
  /** For a page that asks nothing else. */
  takesFocus?: boolean;
}

const focus = (input: HTMLInputElement | null): void => input?.focus();

/** Asks for a code, and for which app it is from if there are several. Nothing if there is none. */
export function FactorFields({ factors, takesFocus }: FactorFieldsProps): ReactNode {
  const [chosenId, choose] = useState<string>();
  const chosen = factors.find(({ id }) => id === chosenId) ?? factors[0];
  if (!chosen) return null;

  const options = factors.map((factor) => ({ value: factor.id, label: nameOf(factor) }));
  return (
    <>
      <input type="hidden" name="factor" value={chosen.id} />
      {factors.length > 1 && (
        <Field label="Authenticator">
          <Select value={chosen.id} options={options} onChange={choose} />
        </Field>
      )}
      <CodeField
        name="factor code"
        label="Code from the app"
        ref={takesFocus ? focus : undefined}
      />
    </>
  );
}
