import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import type { Workspace } from '../../../model/workspace.ts';
import { Button } from '../../../ui/Button.tsx';
import { Dialog } from '../../../ui/Dialog.tsx';
import { client } from '../../state/client.ts';
import { Form, InputField, type Entered } from '../Form.tsx';
import { Setting } from '../settings/Setting.tsx';
import { isOwnerAtom } from '../workspace-atoms.ts';
import { useOfferedWays } from './offered-ways.ts';

export function JoiningDomains({ workspace }: { workspace: Workspace }): ReactNode {
  const isOwner = useAtomValue(isOwnerAtom);
  const ways = useOfferedWays();
  const [isEditing, setEditing] = useState(false);
  const present = workspace.joining_domains;
  const hasCompany = ways?.hasSso || ways?.providers.some(({ isCompany }) => isCompany);
  if (!hasCompany && present.length === 0) return null;

  async function save(entered: Entered, signal: AbortSignal): Promise<void> {
    const domains = entered('domains').split(/[\s,;]+/);
    await client.request('set_joining_domains', { workspace: workspace.id, domains }, { signal });
    setEditing(false);
  }

  const listed = new Intl.ListFormat('en', { type: 'disjunction' }).format(present);
  return (
    <Setting
      title="Joining by domain"
      description={
        listed
          ? `Anyone whose company sign-in has a verified address at ${listed} joins as a viewer, unless they left or were removed.`
          : 'Off. People join only by an invitation.'
      }
    >
      <Button disabled={!isOwner} onClick={() => setEditing(true)}>
        Choose domains…
      </Button>
      {isEditing && (
        <Dialog size="sm" title="Joining by domain" onClose={() => setEditing(false)}>
          <Form submitLabel="Save" onSubmit={save}>
            <p className="muted">
              Anyone who uses company sign-in with a verified address at one of these joins as a
              viewer, and sees every board and dataset.
            </p>
            <InputField
              label="Domains"
              name="domains"
              autoComplete="off"
              required={false}
              placeholder="example.com, example.org"
              defaultValue={present.join(', ')}
              hint="Leave it empty to turn this off. Those who have joined stay."
            />
          </Form>
        </Dialog>
      )}
    </Setting>
  );
}
