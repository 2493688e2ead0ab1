import type { ReactNode } from 'react';
import { Field } from '../../ui/Field.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { Switch } from '../../ui/Switch.tsx';
import type { EditorProps } from '../contract.ts';
import { SharedTextArea } from './SharedTextArea.tsx';
import type { TextConfig } from './spec.ts';

export function Editor({ config, onChange }: EditorProps<TextConfig>): ReactNode {
  return (
    <Stack>
      <Field
        label="Text"
        hint="Markdown: # heading, **bold**, - list, [link](address). HTML shows as text."
      >
        <SharedTextArea
          value={config.markdown}
          onType={(typing) => onChange({ markdown: typing.after }, typing)}
        />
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
