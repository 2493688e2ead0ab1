import { useAtomValue } from 'jotai';
import { Tv } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { withRetries } from '../../sync/retry.ts';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { canEditAtom, workspaceViewAtom } from '../accounts/workspace-atoms.ts';
import { useRunnerStatus } from '../sharing/links.ts';
import { RunnerNotice } from '../sharing/RunnerStatus.tsx';
import { client } from '../state/client.ts';
import { setServerClock } from '../state/server-clock.ts';
import { PairForm } from './PairForm.tsx';
import { ScreenCard } from './ScreenCard.tsx';
import styles from './Screens.module.css';

const pairedScreensAtom = workspaceViewAtom('paired_screens');

/** Whether a screen is online is judged by the server's clock. */
async function readServerClock(): Promise<void> {
  const askedAt = Date.now();
  setServerClock(await client.request('read_clock', {}, { patienceMs: 0 }), askedAt);
}

export function ScreensPage(): ReactNode {
  const canEdit = useAtomValue(canEditAtom);
  const runner = useRunnerStatus();
  const screens = [...useAtomValue(pairedScreensAtom).values()].toSorted(
    (a, b) => Date.parse(b.paired_at) - Date.parse(a.paired_at),
  );
  useEffect(() => void withRetries(readServerClock).catch(console.warn), []);

  return (
    <Stack gap={5} className={styles.page}>
      <PageHeader
        title="Screens"
        description={`Put boards on any TV with a browser. ${runner && runner.state !== 'none' ? 'A screen is sent only what it shows.' : ''}`}
      />
      {runner?.state === 'none' ? (
        <Notice tone="warning" title="Screens here can read whole datasets">
          This installation has no runner, so a screen downloads every row and column of the
          datasets that its boards and filters use, shown or not. Its operator can start one with{' '}
          <code>tallywall runner</code>.
        </Notice>
      ) : (
        <RunnerNotice status={runner} />
      )}
      {canEdit && <PairForm />}
      {screens.length === 0 && (
        <EmptyState icon={Tv} title="No screens yet">
          {canEdit
            ? 'A new screen starts with the board that was edited last.'
            : 'An editor can add one here.'}
        </EmptyState>
      )}
      <div className={styles.cards}>
        {screens.map(({ id }) => (
          <ScreenCard key={id} id={id} />
        ))}
      </div>
    </Stack>
  );
}
