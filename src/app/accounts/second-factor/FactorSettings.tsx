import type { Factor } from '@supabase/supabase-js';
import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import { Button } from '../../../ui/Button.tsx';
import { ConfirmDialog } from '../../../ui/ConfirmDialog.tsx';
import { Dialog } from '../../../ui/Dialog.tsx';
import { RelativeTime } from '../../../ui/RelativeTime.tsx';
import { accountAtom, refreshAccount } from '../account.ts';
import { Setting, SettingGroup } from '../settings/Setting.tsx';
import { usePresentUser } from '../use-present-user.ts';
import { factorsOf, nameOf, removeFactor } from './factors.ts';
import { NewFactorForm } from './NewFactorForm.tsx';

export function FactorSettings(): ReactNode {
  const factors = factorsOf(usePresentUser());
  const [adding, setAdding] = useState<'first' | 'spare'>();
  const close = (): void => setAdding(undefined);
  return (
    <SettingGroup title="Second factor">
      {factors.map((factor) => (
        <FactorSetting key={factor.id} factor={factor} isLast={factors.length === 1} />
      ))}
      {factors.length === 0 ? (
        <Setting
          title="Authenticator app"
          description="Ask for its code each time you sign in. Turning it on signs your other devices out."
        >
          <Button onClick={() => setAdding('first')}>Set up…</Button>
        </Setting>
      ) : (
        <Setting title="Another device" description="So that losing one does not lock you out.">
          <Button onClick={() => setAdding('spare')}>Add a spare…</Button>
        </Setting>
      )}
      {adding && (
        <Dialog size="sm" title="Add an authenticator app" onClose={close}>
          <NewFactorForm isSpare={adding === 'spare'} onAdded={close} />
        </Dialog>
      )}
    </SettingGroup>
  );
}

function FactorSetting({ factor, isLast }: { factor: Factor; isLast: boolean }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const strict = useAtomValue(accountAtom)?.workspaces.filter((it) => it.requires_second_factor);
  const name = nameOf(factor);
  const added = (
    <>
      Added <RelativeTime time={factor.created_at} />
    </>
  );
  return (
    <Setting title={name} description={added}>
      <Button aria-label={`Remove ${name}`} onClick={() => setAsking(true)}>
        Remove…
      </Button>
      <ConfirmDialog
        danger
        open={isAsking}
        title={`Remove “${name}”?`}
        confirmLabel="Remove"
        onConfirm={(signal) => removeFactor(factor.id, signal).then(refreshAccount)}
        onClose={() => setAsking(false)}
      >
        {isLast
          ? 'Signing in will no longer take a code.'
          : 'Its codes stop working. Wherever you signed in with it, you will need a code from another.'}
        {isLast && strict?.map((it) => ` You cannot open “${it.name}” until you set up another.`)}
      </ConfirmDialog>
    </Setting>
  );
}
