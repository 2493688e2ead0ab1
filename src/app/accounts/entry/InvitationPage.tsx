import { useQuery } from '@tanstack/react-query';
import { useAtomValue } from 'jotai';
import { useEffect, useState, type ReactNode } from 'react';
import { Link, Redirect, useSearchParams } from 'wouter';
import { errorMessage } from '../../../ui/error-message.ts';
import { Notice } from '../../../ui/Notice.tsx';
import { client } from '../../state/client.ts';
import { userIdAtom } from '../../state/session.ts';
import { refreshAccount, switchWorkspace } from '../account.ts';
import { Form } from '../Form.tsx';
import { ROLE_POWERS } from '../roles.ts';
import { EntryPage } from './EntryPage.tsx';
import { SignedInAs } from './SignedInAs.tsx';
import { SignUpPage } from './SignUpPage.tsx';

async function join(token: string, signal?: AbortSignal): Promise<void> {
  const { workspace_id } = await client.request('accept_invitation', { token }, { signal });
  await refreshAccount();
  switchWorkspace(workspace_id, { replace: true });
}

export function InvitationPage({ token }: { token: string }): ReactNode {
  const isSignedIn = useAtomValue(userIdAtom) !== undefined;
  // Someone who signed in or up in order to join is not asked a second time.
  const hasAgreed = useSearchParams()[0].has('join');
  const { data: invitation, error } = useQuery({
    queryKey: ['invitation', token],
    queryFn: ({ signal }) => client.request('read_invitation', { token }, { signal }),
  });
  if (error) return <DeadInvitation message={error.message} />;
  if (!invitation) return null;

  const { workspace_name, inviter_name, role } = invitation;
  const title = `Join ${workspace_name}`;
  const description = `${inviter_name ?? 'An owner'} invited you. ${ROLE_POWERS[role]}`;
  const agreed = `/invite/${token}?join`;

  if (!isSignedIn && !hasAgreed) return <Redirect replace to={agreed} />;
  if (!isSignedIn) return <SignUpPage title={title} description={description} next={agreed} />;
  if (hasAgreed) return <JoinAtOnce token={token} />;
  return (
    <EntryPage title={title} description={description} footer={<SignedInAs thenTo={agreed} />}>
      <Form submitLabel="Join workspace" onSubmit={(_, signal) => join(token, signal)} />
    </EntryPage>
  );
}

function JoinAtOnce({ token }: { token: string }): ReactNode {
  const [error, setError] = useState<string>();
  useEffect(() => {
    join(token).catch((thrown: unknown) => setError(errorMessage(thrown)));
  }, [token]);
  return error && <DeadInvitation message={error} />;
}

function DeadInvitation({ message }: { message: string }): ReactNode {
  return (
    <EntryPage title="This link does not work" footer={<Link href="/">Go to Tallywall</Link>}>
      <Notice tone="error">{message}</Notice>
    </EntryPage>
  );
}
