import type { Factor } from '@supabase/supabase-js';
import { useState, type ReactNode } from 'react';
import { Field } from '../../../ui/Field.tsx';
import { Select } from '../../../ui/Select.tsx';
import { CodeField } from '../Form.tsx';
import { nameOf } from './factors.ts';

type Choice = Pick<Factor, 'id' | 'friendly_name'>;

/** Asks for a code, and for which app it is from if there are several. Nothing if there is none. */
export function FactorFields({ factors }: { factors: Choice[] }): ReactNode {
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
      <CodeField name="factor code" label="Code from the app" />
    </>
  );
}
