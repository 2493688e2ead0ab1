import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import { Notice } from '../../ui/Notice.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { Switch } from '../../ui/Switch.tsx';
import { showErrorToast } from '../../ui/toast.ts';
import { Setting, SettingGroup } from '../accounts/settings/Setting.tsx';
import { canEditAtom, isOwnerAtom, workspaceAtom } from '../accounts/workspace-atoms.ts';
import { client } from '../state/client.ts';
import { LinkList } from './LinkList.tsx';
import { useLinks } from './links.ts';

export function SharingSettings(): ReactNode {
  const workspace = useAtomValue(workspaceAtom);
  const isOwner = useAtomValue(isOwnerAtom);
  const canEdit = useAtomValue(canEditAtom);
  const { data: links, error, refetch } = useLinks();
  if (!workspace) return null;

  // Not a queued edit: the switch must never say "off" while links still work.
  const allow = (allowed: boolean): void =>
    void client
      .request('allow_sharing', { workspace: workspace.id, allowed })
      .catch(showErrorToast);

  return (
    <>
      {!isOwner && <Notice>Only an owner can turn sharing on or off.</Notice>}
      <SettingGroup title="Share links">
        <Setting
          title="Links for people with no account"
          description="While this is off, no link works and none can be made. Turning it on brings them back."
        >
          <Switch
            label="Allowed"
            checked={workspace.allows_sharing}
            disabled={!isOwner}
            onChange={allow}
          />
        </Setting>
      </SettingGroup>
      {canEdit && (
        <Stack gap={2}>
          <h2>All links</h2>
          {error && <Notice tone="error">{error.message}</Notice>}
          {links?.length === 0 && (
            <p className="muted">There are none. Share, on a board, makes one.</p>
          )}
          {links && links.length > 0 && <LinkList namesBoards links={links} onRevoked={refetch} />}
        </Stack>
      )}
    </>
  );
}
