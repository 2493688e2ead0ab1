import { Check, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FeedRequest } from '../../model/feed.ts';
import { formatNumber } from '../../model/format.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { RelativeTime } from '../../ui/RelativeTime.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { Table } from '../../ui/Table.tsx';
import styles from './FeedRequests.module.css';
import type { FeedActivity } from './use-feed-activity.ts';

export function FeedRequests({ keys, requests }: FeedActivity): ReactNode {
  const [latest] = requests;
  if (!latest)
    return (
      keys.length > 0 && (
        <Notice title="Waiting for the first row">Run the snippet, and it shows here.</Notice>
      )
    );

  return (
    <Stack gap={3}>
      {latest.status === 200 ? (
        <Notice tone="success" title="Connected">
          Rows last arrived <RelativeTime time={latest.received_at} />.
        </Notice>
      ) : (
        <Notice tone="error" title="The last request was refused">
          {outcomeOf(latest)}
        </Notice>
      )}
      <Table label="Recent requests">
        <thead>
          <tr>
            <th>When</th>
            <th>Key</th>
            <th>Status</th>
            <th>Outcome</th>
          </tr>
        </thead>
        <tbody>
          {requests.map((request) => (
            <RequestRow key={request.id} request={request} />
          ))}
        </tbody>
      </Table>
    </Stack>
  );
}

function RequestRow({ request }: { request: FeedRequest }): ReactNode {
  const isTaken = request.status === 200;
  return (
    <tr>
      <td className={styles.when}>
        <RelativeTime time={request.received_at} />
      </td>
      <td>{request.key_label}</td>
      <td>
        <Badge tone={isTaken ? 'success' : 'error'} icon={isTaken ? Check : X}>
          {request.status}
        </Badge>
      </td>
      <td>{outcomeOf(request)}</td>
    </tr>
  );
}

function outcomeOf({ answer }: FeedRequest): string {
  if ('message' in answer) return answer.message;
  const counts = (['added', 'changed', 'removed'] as const)
    .filter((what) => answer[what] > 0)
    .map((what) => `${formatNumber(answer[what])} ${what}`);
  return counts.join(', ') || 'Nothing changed';
}
