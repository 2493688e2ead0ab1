import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { Member, WayIn } from '../../../model/workspace.ts';
import { Checkbox } from '../../../ui/Checkbox.tsx';
import { ConfirmDialog } from '../../../ui/ConfirmDialog.tsx';
import { Notice } from '../../../ui/Notice.tsx';
import { RelativeTime } from '../../../ui/RelativeTime.tsx';
import { Spinner } from '../../../ui/Spinner.tsx';
import { Stack } from '../../../ui/Stack.tsx';
import { client } from '../../state/client.ts';
import styles from './settings.module.css';

const KIND_NAMES: Record<WayIn['kind'], string> = {
  feed_key: 'Feed key',
  screen: 'Screen',
  file_link: 'File link',
  destination: 'Destination',
  source: 'Linked source',
  share: 'Share link',
  invitation: 'Invitation link',
};

export function RemoveMemberDialog(props: { member: Member; onClose: () => void }): ReactNode {
  const { id: member, name } = props.member;
  const { data: ways, error } = useQuery({
    queryKey: ['ways in', member],
    queryFn: ({ signal }) => client.request('read_ways_in', { member }, { signal }),
  });
  const [choices, setChoices] = useState<Record<string, boolean>>({});
  const isChosen = ({ id, is_theirs }: WayIn): boolean => choices[id] ?? is_theirs;

  async function remove(signal: AbortSignal): Promise<void> {
    if (!ways) throw new Error('What they set up is not listed yet. Try again.');
    const revoke = ways.filter(isChosen).map(({ id }) => id);
    await client.request('remove_member', { member, revoke }, { signal });
  }

  function group(legend: string, isTheirs: boolean): ReactNode {
    const listed = ways?.filter(({ is_theirs }) => is_theirs === isTheirs) ?? [];
    if (listed.length === 0) return null;
    return (
      <fieldset className={styles.ways}>
        <legend>{legend}</legend>
        {listed.map((way) => (
          <Checkbox
            key={way.id}
            label={<WayLabel way={way} />}
            checked={isChosen(way)}
            onChange={(checked) => setChoices({ ...choices, [way.id]: checked })}
          />
        ))}
      </fieldset>
    );
  }

  return (
    <ConfirmDialog
      danger
      title={`Remove ${name}?`}
      confirmLabel="Remove member"
      onConfirm={remove}
      onClose={props.onClose}
    >
      <Stack gap={4}>
        <p>They lose access at once, and need a new invitation to come back.</p>
        {group('Also revoke what they set up, which then stops working', true)}
        {group('And what they may hold, though others may need it too', false)}
        {error && <Notice tone="error">{error.message}</Notice>}
        {!ways && !error && <Spinner label="Looking for what they set up" />}
      </Stack>
    </ConfirmDialog>
  );
}

function WayLabel({ way: { kind, name, created_at } }: { way: WayIn }): ReactNode {
  return (
    <span>
      <bdi>{name}</bdi>
      <small className="muted">
        {KIND_NAMES[kind]} · <RelativeTime time={created_at} />
      </small>
    </span>
  );
}
