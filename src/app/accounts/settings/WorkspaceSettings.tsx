import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import type { Workspace } from '../../../model/workspace.ts';
import { Button } from '../../../ui/Button.tsx';
import { ConfirmDialog } from '../../../ui/ConfirmDialog.tsx';
import { Field } from '../../../ui/Field.tsx';
import { Notice } from '../../../ui/Notice.tsx';
import { Stack } from '../../../ui/Stack.tsx';
import { Switch } from '../../../ui/Switch.tsx';
import { TextInput } from '../../../ui/TextInput.tsx';
import { showErrorToast } from '../../../ui/toast.ts';
import { RunnerSetting } from '../../sharing/RunnerStatus.tsx';
import { client } from '../../state/client.ts';
import { accountAtom, refreshAccount } from '../account.ts';
import { JoiningDomains } from '../identities/JoiningDomains.tsx';
import { FactorRequirement } from '../second-factor/FactorRequirement.tsx';
import { isOwnerAtom, ownMemberAtom, workspaceAtom } from '../workspace-atoms.ts';
import { CalendarSettings } from './CalendarSettings.tsx';
import { NameInput } from './NameInput.tsx';
import { Setting, SettingGroup } from './Setting.tsx';

export function WorkspaceSettings(): ReactNode {
  const workspace = useAtomValue(workspaceAtom);
  const isOwner = useAtomValue(isOwnerAtom);
  if (!workspace) return null;
  const { id } = workspace;

  function update(patch: Partial<Pick<Workspace, 'name' | 'time_zone' | 'week_start'>>): void {
    const preview = { view: 'workspaces', id, patch };
    void client.edit({
      stream: id,
      call: 'update_workspace',
      args: { workspace: id, ...patch },
      preview: [preview],
    });
  }

  return (
    <>
      {!isOwner && <Notice>Only an owner can change these settings.</Notice>}
      <SettingGroup title="General">
        <Setting title="Name">
          <NameInput
            label="Workspace name"
            value={workspace.name}
            disabled={!isOwner}
            onRename={(name) => update({ name })}
          />
        </Setting>
      </SettingGroup>
      <CalendarSettings workspace={workspace} disabled={!isOwner} onUpdate={update} />
      <SettingGroup title="Access">
        <FactorRequirement workspace={workspace} />
        <JoiningDomains workspace={workspace} />
      </SettingGroup>
      <RunnerSetting />
      <InstallationSettings />
      <SettingGroup title="Leaving">
        <LeaveWorkspace name={workspace.name} />
        {isOwner && <DeleteWorkspace workspace={workspace} />}
      </SettingGroup>
    </>
  );
}

function InstallationSettings(): ReactNode {
  const account = useAtomValue(accountAtom);
  if (!account?.is_administrator) return null;

  function allow(allowed: boolean): void {
    client.request('allow_workspace_creation', { allowed }).then(refreshAccount, showErrorToast);
  }

  return (
    <SettingGroup title="This installation">
      <Setting
        title="New workspaces"
        description="As the administrator, you can always create them."
      >
        <Switch
          label="Anyone with an account can"
          checked={account.anyone_creates_workspaces}
          onChange={allow}
        />
      </Setting>
    </SettingGroup>
  );
}

function LeaveWorkspace({ name }: { name: string }): ReactNode {
  const member = useAtomValue(ownMemberAtom)?.id ?? '';
  const [isAsking, setAsking] = useState(false);
  return (
    <Setting title="Leave this workspace" description="What you made stays.">
      <Button onClick={() => setAsking(true)}>Leave…</Button>
      <ConfirmDialog
        danger
        open={isAsking}
        title={`Leave “${name}”?`}
        confirmLabel="Leave workspace"
        onConfirm={(signal) =>
          client.request('remove_member', { member }, { signal }).then(refreshAccount)
        }
        onClose={() => setAsking(false)}
      >
        You will need a new invitation to come back.
      </ConfirmDialog>
    </Setting>
  );
}

/** A page shows any run of spaces as one, and both ways to write an accent alike. */
function asShown(name: string): string {
  return name.normalize().replaceAll(/\s+/g, ' ').trim();
}

function DeleteWorkspace({ workspace }: { workspace: Workspace }): ReactNode {
  const [typed, setTyped] = useState<string>();

  async function remove(signal: AbortSignal): Promise<void> {
    if (asShown(typed ?? '') !== asShown(workspace.name))
      throw new Error('That is not the workspace’s name.');
    await client.request('delete_workspace', { workspace: workspace.id }, { signal });
    await refreshAccount();
  }

  return (
    <Setting title="Delete this workspace" description="For everyone, and for good.">
      <Button variant="danger" onClick={() => setTyped('')}>
        Delete…
      </Button>
      <ConfirmDialog
        danger
        open={typed !== undefined}
        title={`Delete “${workspace.name}”?`}
        confirmLabel="Delete workspace"
        onConfirm={remove}
        onClose={() => setTyped(undefined)}
      >
        <Stack>
          <p>Its datasets, boards, files and screens go with it. This cannot be undone.</p>
          <Field label="Type its name to confirm">
            <TextInput value={typed} onChange={({ target }) => setTyped(target.value)} />
          </Field>
        </Stack>
      </ConfirmDialog>
    </Setting>
  );
}
