import { Check, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Dataset } from '../../model/dataset.ts';
import type { FeedRequest } from '../../model/feed.ts';
import { formatNumber } from '../../model/format.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { RelativeTime } from '../../ui/RelativeTime.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { Table } from '../../ui/Table.tsx';
import { connectionOf, type FeedConnection } from './connection.ts';
import styles from './FeedRequests.module.css';
import type { FeedActivity } from './use-feed-activity.ts';
import { useLateness } from './use-lateness.ts';

export function FeedRequests({
  dataset,
  activity,
}: {
  dataset: Dataset;
  activity: FeedActivity;
}): ReactNode {
  const isLate = useLateness(dataset) !== undefined;
  return (
    <Stack gap={3}>
      <Verdict {...connectionOf(activity, isLate)} />
      {activity.requests.length > 0 && (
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
            {activity.requests.map((request) => (
              <RequestRow key={request.id} request={request} />
            ))}
          </tbody>
        </Table>
      )}
    </Stack>
  );
}

function Verdict({ state, latest }: FeedConnection): ReactNode {
  switch (state) {
    case 'no-key':
      return null;
    case 'waiting':
      return <Notice title="Waiting for the first row">Run the snippet, and it shows here.</Notice>;
    case 'revoked':
      return (
        <Notice tone="warning" title="Not connected">
          The last request came with the key {latest.key_label}, which has been revoked.
        </Notice>
      );
    case 'refused':
      return (
        <Notice tone="error" title="The last request was refused">
          {outcomeOf(latest)}
        </Notice>
      );
    case 'late':
    case 'connected':
      return (
        <Notice
          {...(state === 'late'
            ? { tone: 'warning', title: 'Late' }
            : { tone: 'success', title: 'Connected' })}
        >
          The last request came <RelativeTime time={latest.received_at} />. {outcomeOf(latest)}.
        </Notice>
      );
  }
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
  const notices = answer.notices?.map((notice) => notice.replace(/\.$/, '')) ?? [];
  return [counts.join(', ') || 'Nothing changed', ...notices].join('. ');
}
