import type { ReactNode } from 'react';
import { Field } from '../../ui/Field.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { Switch } from '../../ui/Switch.tsx';
import { TextArea } from '../../ui/TextArea.tsx';
import { useDraft } from '../../ui/use-draft.ts';
import type { EditorProps } from '../contract.ts';
import { MAX_TEXT_LENGTH, type TextConfig } from './spec.ts';

export function Editor({ config, onChange }: EditorProps<TextConfig>): ReactNode {
  const draft = useDraft(config.markdown, (markdown) => onChange({ markdown }));
  return (
    <Stack>
      <Field
        label="Text"
        hint="Markdown: # heading, **bold**, - list, [link](address). HTML shows as text."
      >
        <TextArea rows={12} maxLength={MAX_TEXT_LENGTH} {...draft} />
      </Field>
      <Switch
        label="Centred"
        checked={config.align === 'center'}
        onChange={(centred) => onChange({ align: centred ? 'center' : 'start' })}
      />
      <Switch label="Large text" checked={config.large} onChange={(large) => onChange({ large })} />
    </Stack>
  );
}
