import { useAtomValue } from 'jotai';
import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { Button } from '../../../ui/Button.tsx';
import { accountAtom } from '../account.ts';
import { Form, InputField, type Entered } from '../Form.tsx';
import { NewWorkspaceDialog } from '../NewWorkspaceDialog.tsx';
import styles from './EntryPage.module.css';
import { EntryPage } from './EntryPage.tsx';
import { SignedInAs } from './SignedInAs.tsx';

export function NoWorkspacePage(): ReactNode {
  const mayCreate = useAtomValue(accountAtom)?.may_create_workspaces;
  const [isCreating, setCreating] = useState(false);
  const [, navigate] = useLocation();

  async function openInvitation(entered: Entered): Promise<void> {
    const path = /\/invite\/\w+/.exec(entered('link'))?.[0];
    if (!path) throw new Error('That is not an invitation link. One has /invite/ in it.');
    navigate(path);
  }

  return (
    <EntryPage
      title="Join your team"
      description="Boards and data live in a workspace, and you are not in one yet. Ask one of its owners to choose “Invite people” and send you the link."
      footer={
        <>
          <SignedInAs /> · <Link href="/settings/account">Your account</Link>
        </>
      }
    >
      <Form submitLabel="Open invitation" onSubmit={openInvitation}>
        <InputField
          label="Invitation link"
          name="link"
          autoComplete="off"
          placeholder={`${location.origin}/invite/…`}
        />
      </Form>
      {mayCreate && (
        <>
          <p className={styles.or}>or</p>
          <Button icon={Plus} onClick={() => setCreating(true)}>
            New workspace
          </Button>
        </>
      )}
      {isCreating && <NewWorkspaceDialog onClose={() => setCreating(false)} />}
    </EntryPage>
  );
}
