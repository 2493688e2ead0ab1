import type { ReactNode } from 'react';
import { Dialog } from '../../ui/Dialog.tsx';
import { client } from '../state/client.ts';
import { browserTimeZone, refreshAccount, switchWorkspace } from './account.ts';
import { Form, InputField, type Entered } from './Form.tsx';

export function NewWorkspaceDialog({ onClose }: { onClose: () => void }): ReactNode {
  async function create(entered: Entered, signal: AbortSignal): Promise<void> {
    const settings = { name: entered('name'), time_zone: browserTimeZone() };
    const { id } = await client.request('create_workspace', settings, { signal });
    await refreshAccount();
    switchWorkspace(id);
    onClose();
  }

  return (
    <Dialog
      size="sm"
      title="New workspace"
      description="It has its own members, datasets and boards."
      onClose={onClose}
    >
      <Form submitLabel="Create workspace" onSubmit={create}>
        <InputField label="Name" name="name" maxLength={200} autoComplete="off" />
      </Form>
    </Dialog>
  );
}
