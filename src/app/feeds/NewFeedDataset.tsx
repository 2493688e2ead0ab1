import { useAtomValue } from 'jotai';
import { Terminal } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { Button, type ButtonProps } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Field } from '../../ui/Field.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { useSubmission } from '../../ui/use-submission.ts';
import { workspaceIdAtom } from '../accounts/workspace-atoms.ts';
import { client } from '../state/client.ts';

/** Makes a dataset with no columns, which takes them from its first request. */
export function NewFeedDataset(props: Pick<ButtonProps, 'variant' | 'size'>): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button icon={Terminal} onClick={() => setOpen(true)} {...props}>
        Connect a script
      </Button>
      {isOpen && <NameDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function NameDialog({ onClose }: { onClose: () => void }): ReactNode {
  const workspace = useAtomValue(workspaceIdAtom);
  const [, navigate] = useLocation();
  const [name, setName] = useState('');
  const { isBusy, error, submit } = useSubmission();

  async function create(signal: AbortSignal): Promise<void> {
    const id = await client.request('create_dataset', { workspace, name }, { signal });
    navigate(`/datasets/${id}?connect`);
  }

  return (
    <Dialog
      title="New dataset for a script"
      size="sm"
      onClose={onClose}
      onSubmit={() => submit(create)}
      footer={
        <Button type="submit" variant="primary" busy={isBusy}>
          Create dataset
        </Button>
      }
    >
      <Field
        label="Name"
        hint="It takes its columns from the first rows that you send."
        error={error}
      >
        <TextInput
          value={name}
          placeholder="Deployments"
          maxLength={200}
          onChange={(event) => setName(event.target.value)}
        />
      </Field>
    </Dialog>
  );
}
