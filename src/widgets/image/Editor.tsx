import type { ReactNode } from 'react';
import { Field } from '../../ui/Field.tsx';
import { SegmentedControl } from '../../ui/SegmentedControl.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { useDraft } from '../../ui/use-draft.ts';
import type { EditorProps } from '../contract.ts';
import type { ImageConfig } from './spec.ts';

const FITS = [
  { value: 'contain', label: 'Show it whole' },
  { value: 'cover', label: 'Fill the frame' },
] as const;

export function Editor({ config, onChange }: EditorProps<ImageConfig>): ReactNode {
  const draft = useDraft(config.description, (description) => onChange({ description }));
  return (
    <Stack>
      <SegmentedControl
        label="Fit"
        value={config.fit}
        options={FITS}
        onChange={(fit) => onChange({ fit })}
      />
      <Field label="Description" hint="Read out to people who cannot see the image.">
        <TextInput maxLength={500} {...draft} />
      </Field>
    </Stack>
  );
}
