import type { ReactNode } from 'react';
import type { RunnerStatus } from '../../model/runner.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { RelativeTime } from '../../ui/RelativeTime.tsx';
import { Setting, SettingGroup } from '../accounts/settings/Setting.tsx';
import { useRunnerStatus } from './links.ts';

const LABELS = { none: 'Not set up', away: 'Not running', behind: 'Behind', current: 'Current' };

function explain({ state, since, problem }: RunnerStatus): ReactNode {
  const when = since && <RelativeTime time={since} />;
  switch (state) {
    case 'none':
      return (
        <>
          This installation has no runner, so there are no share links, alerts, digests or linked
          sources, and screens download whole datasets. Its operator can start one with{' '}
          <code>tallywall runner</code>.
        </>
      );
    case 'away':
      return (
        <>
          The runner was last heard from {when}. Until it is back, screens and links show their last
          numbers and say so, and nothing is checked, sent or pulled.
        </>
      );
    case 'behind':
      return (
        <>
          The runner is behind{when && <>, as of {when}</>}. Screens and links that are out of date
          say so.
          {problem && ` It had to stop working for this workspace. ${problem}`}
        </>
      );
    case 'current':
      return 'It keeps up screens and share links, pulls sources, and sends alerts and digests.';
  }
}

/** Says nothing while all is well. */
export function RunnerNotice({ status }: { status: RunnerStatus | undefined }): ReactNode {
  return status && status.state !== 'current' && <Notice tone="warning">{explain(status)}</Notice>;
}

/** For what does nothing without one. `feature` is plural. */
export function RunnerNeeded({ feature }: { feature: string }): ReactNode {
  const status = useRunnerStatus();
  if (!status || (status.state !== 'none' && status.state !== 'away' && !status.problem))
    return null;
  return (
    <Notice tone="warning" title={`${feature} need the runner`}>
      {explain(status)}
    </Notice>
  );
}

export function RunnerSetting(): ReactNode {
  const status = useRunnerStatus();
  return (
    <SettingGroup title="Background work">
      <Setting title="Runner" description={status && explain(status)}>
        {status && (
          <Badge tone={status.state === 'current' ? 'success' : 'warning'}>
            {LABELS[status.state]}
          </Badge>
        )}
      </Setting>
    </SettingGroup>
  );
}
