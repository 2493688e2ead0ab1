import { KeyRound } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { FeedKey } from '../../model/feed.ts';
import { Button } from '../../ui/Button.tsx';
import { ConfirmDialog } from '../../ui/ConfirmDialog.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { RelativeTime } from '../../ui/RelativeTime.tsx';
import { Table } from '../../ui/Table.tsx';
import { client } from '../state/client.ts';

interface FeedKeysProps {
  keys: FeedKey[];
  onRevoked: () => Promise<unknown>;
}

export function FeedKeys({ keys, onRevoked }: FeedKeysProps): ReactNode {
  const [revoking, setRevoking] = useState<FeedKey>();
  const hasParts = keys.some(({ part }) => part !== null);

  async function revoke({ id }: FeedKey, signal: AbortSignal): Promise<void> {
    await client.request('revoke_feed_key', { feed_key: id }, { signal });
    await onRevoked();
  }

  return (
    <>
      {keys.length === 0 ? (
        <EmptyState icon={KeyRound} title="No keys" compact>
          Nothing can send rows to this dataset until you create one under Set up.
        </EmptyState>
      ) : (
        <Table label="Feed keys">
          <thead>
            <tr>
              <th>Name</th>
              {hasParts && <th>Part</th>}
              <th>Ends in</th>
              <th>Last used</th>
              <th>
                <span className="visually-hidden">Actions</span>
              </th>
            </tr>
          </thead>
          <tbody>
            {keys.map((key) => (
              <tr key={key.id}>
                <td>{key.label}</td>
                {hasParts && <td>{key.part ?? 'Any'}</td>}
                <td>
                  <code>{key.hint}</code>
                </td>
                <td>{key.used_at ? <RelativeTime time={key.used_at} /> : 'Never'}</td>
                <td data-align="end">
                  <Button
                    size="sm"
                    aria-label={`Revoke ${key.label}`}
                    onClick={() => setRevoking(key)}
                  >
                    Revoke
                  </Button>
                </td>
              </tr>
            ))}
          </tbody>
        </Table>
      )}
      {revoking && (
        <ConfirmDialog
          title={`Revoke ${revoking.label}?`}
          confirmLabel="Revoke key"
          danger
          onConfirm={(signal) => revoke(revoking, signal)}
          onClose={() => setRevoking(undefined)}
        >
          Whatever uses it stops at once. The rows that it sent stay.
        </ConfirmDialog>
      )}
    </>
  );
}
