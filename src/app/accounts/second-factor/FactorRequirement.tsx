import { useQuery } from '@tanstack/react-query';
import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { Workspace } from '../../../model/workspace.ts';
import { ConfirmDialog } from '../../../ui/ConfirmDialog.tsx';
import { Switch } from '../../../ui/Switch.tsx';
import { showErrorToast } from '../../../ui/toast.ts';
import { client } from '../../state/client.ts';
import { refreshAccount } from '../account.ts';
import { Setting } from '../settings/Setting.tsx';
import { usePresentUser } from '../use-present-user.ts';
import { isOwnerAtom, membersAtom } from '../workspace-atoms.ts';
import { factorsOf } from './factors.ts';

/** No stream says when someone sets one up. */
const RECHECK_MS = 15_000;

export function FactorRequirement({ workspace }: { workspace: Workspace }): ReactNode {
  const isOwner = useAtomValue(isOwnerAtom);
  const members = useAtomValue(membersAtom);
  const [isAsking, setAsking] = useState(false);
  const hasOwn = factorsOf(usePresentUser()).length > 0;
  const [, navigate] = useLocation();
  const args = { workspace: workspace.id };
  const { data: lacking } = useQuery({
    queryKey: ['without a factor', ...members.keys()],
    queryFn: ({ signal }) => client.request('read_members_without_factor', args, { signal }),
    enabled: isOwner,
    refetchInterval: RECHECK_MS,
  });

  const names = lacking?.flatMap((id) => members.get(id)?.name ?? []);
  const status =
    names && (names.length === 0 ? 'Every member has one.' : `Without one: ${names.join(', ')}.`);

  async function save(required: boolean, signal?: AbortSignal): Promise<void> {
    await client.request('require_second_factor', { ...args, required }, { signal });
    await refreshAccount();
  }

  return (
    <Setting
      title="Second factor"
      description={<>A code from an authenticator app, at each sign-in. {isOwner && status}</>}
    >
      <Switch
        label="Required of every member"
        checked={workspace.requires_second_factor}
        disabled={!isOwner}
        onChange={(isOn) => (isOn ? setAsking(true) : void save(false).catch(showErrorToast))}
      />
      <ConfirmDialog
        open={isAsking && !hasOwn}
        title="Set up your own first"
        confirmLabel="Go to your account"
        onConfirm={async () => navigate('/settings/account')}
        onClose={() => setAsking(false)}
      >
        You have no second factor yet, so requiring one would lock you out.
      </ConfirmDialog>
      <ConfirmDialog
        open={isAsking && hasOwn}
        title="Require a second factor?"
        confirmLabel="Require it"
        onConfirm={(signal) => save(true, signal)}
        onClose={() => setAsking(false)}
      >
        A member who has none sees nothing here until they set one up. Screens, links and feeds
        carry on. {status}
      </ConfirmDialog>
    </Setting>
  );
}
