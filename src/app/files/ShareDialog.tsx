import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { FILE_LINK_PATH, type FileLink, type StoredFile } from '../../model/file.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { Field } from '../../ui/Field.tsx';
import { LinkList, OpenLink } from '../../ui/LinkList.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { RelativeTime } from '../../ui/RelativeTime.tsx';
import { Select } from '../../ui/Select.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { showErrorToast } from '../../ui/toast.ts';
import { Form } from '../accounts/Form.tsx';
import { config } from '../backend/config.ts';
import { client } from '../state/client.ts';

/** In hours. */
const LIFETIMES = [
  { value: '1', label: '1 hour' },
  { value: '24', label: '1 day' },
  { value: '168', label: '7 days' },
  { value: '720', label: '30 days' },
];

async function loadLinks(file: string): Promise<FileLink[]> {
  const links = await client.select('file_links', { file_id: file });
  return links.toSorted((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at));
}

export function ShareDialog(props: { file: StoredFile; onClose: () => void }): ReactNode {
  const { id: file, name } = props.file;
  const [hours, setHours] = useState('24');
  const links = useQuery({ queryKey: ['file links', file], queryFn: () => loadLinks(file) });
  const reload = (): void => void links.refetch();

  const create = (signal: AbortSignal): Promise<void> =>
    client.request('create_file_link', { file, hours: Number(hours) }, { signal }).then(reload);
  const revoke = (link: string): void =>
    void client.request('revoke_file_link', { link }).then(reload, showErrorToast);

  return (
    <Dialog
      title={`Share ${name}`}
      description="Anyone with a link can download the file, with no account, until the link expires or is revoked."
      onClose={props.onClose}
    >
      <Stack gap={4}>
        <Form submitLabel="Create link" onSubmit={(_entered, signal) => create(signal)}>
          <Field label="Expires after">
            <Select value={hours} options={LIFETIMES} onChange={setHours} />
          </Field>
        </Form>
        {links.error && <Notice tone="error">{links.error.message}</Notice>}
        <LinkList>
          {(links.data ?? []).map(({ id, token, creator_name, expires_at }) => (
            <OpenLink
              key={id}
              label="Link"
              address={`${config.supabaseUrl}${FILE_LINK_PATH}/${token}`}
              onRevoke={() => revoke(id)}
            >
              <strong>{creator_name}</strong> · expires <RelativeTime time={expires_at} />
            </OpenLink>
          ))}
        </LinkList>
      </Stack>
    </Dialog>
  );
}
