import { useState, type ReactNode } from 'react';
import type { StoredFile } from '../../model/file.ts';
import { Button } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Field } from '../../ui/Field.tsx';
import { Select } from '../../ui/Select.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { showErrorToast } from '../../ui/toast.ts';
import { createShareLink } from './file-actions.ts';

/** In hours. */
const LIFETIMES = [
  { value: '1', label: '1 hour' },
  { value: '24', label: '1 day' },
  { value: '168', label: '7 days' },
  { value: '720', label: '30 days' },
];

export function ShareDialog(props: { file: StoredFile; onClose: () => void }): ReactNode {
  const { file, onClose } = props;
  const [hours, setHours] = useState('24');
  const [link, setLink] = useState<string>();

  function create(): void {
    createShareLink(file, Number(hours) * 3600).then(setLink, showErrorToast);
  }

  const footer = link ? (
    <CopyButton variant="primary" label="Copy link" text={link} />
  ) : (
    <Button variant="primary" onClick={create}>
      Create link
    </Button>
  );
  return (
    <Dialog
      title={`Share ${file.name}`}
      description="Anyone with the link can download the file until it expires, with no account."
      footer={footer}
      onClose={onClose}
    >
      <Stack>
        <Field label="Expires after">
          <Select
            value={hours}
            options={LIFETIMES}
            onChange={(value) => {
              setHours(value);
              setLink(undefined);
            }}
          />
        </Field>
        {link && (
          <Field label="Link">
            <TextInput readOnly value={link} onFocus={(event) => event.target.select()} />
          </Field>
        )}
      </Stack>
    </Dialog>
  );
}
