import { useAtomValue } from 'jotai';
import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Source } from '../../model/source.ts';
import { MINUTE } from '../../model/zone.ts';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { RelativeTime } from '../../ui/RelativeTime.tsx';
import { showErrorToast } from '../../ui/toast.ts';
import { useNow } from '../../ui/use-now.ts';
import { useSubmission } from '../../ui/use-submission.ts';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { client } from '../state/client.ts';
import { previewLink } from './preview-link.ts';
import styles from './sources.module.css';
import { sourcesAtom } from './sources.ts';

export function useSourcesOf(datasetId: string): Source[] {
  return useAtomValue(sourcesAtom).filter(({ dataset_id }) => dataset_id === datasetId);
}

/** "Pulled 3 minutes ago, next in 12 minutes". */
export function PullTimes({ source }: { source: Source }): ReactNode {
  const { started_at, pulled_at, next_pull_at, problem } = source;
  const wait = Date.parse(next_pull_at) - useNow(5000);
  if (started_at) return 'Pulling now…';
  const next =
    wait < -MINUTE ? (
      'overdue'
    ) : wait < MINUTE ? (
      'within a minute'
    ) : (
      <RelativeTime time={next_pull_at} />
    );
  return (
    <>
      {pulled_at ? (
        <>
          {problem ? 'Tried' : 'Pulled'} <RelativeTime time={pulled_at} />
        </>
      ) : (
        'Not pulled yet'
      )}
      , next {next}
    </>
  );
}

export function RefreshButton({ sources }: { sources: Source[] }): ReactNode {
  const [first, second] = sources;
  if (!useAtomValue(canEditAtom) || !first) return null;
  const args = { dataset: first.dataset_id, source: second ? null : first.id };
  return (
    <Button
      size="sm"
      icon={RefreshCw}
      busy={sources.some(({ started_at }) => started_at)}
      onClick={() => void client.request('run_source', args).catch(showErrorToast)}
    >
      Refresh now
    </Button>
  );
}

/** Among the facts in a dataset's header. */
export function SourceFact({
  datasetId,
  onOpen,
}: {
  datasetId: string;
  onOpen: () => void;
}): ReactNode {
  const sources = useSourcesOf(datasetId);
  const [first, second] = sources;
  if (!first) return null;
  return (
    <>
      <span>
        <button type="button" className={styles.fact} onClick={onOpen}>
          {second ? `${sources.length} linked sources` : 'Linked source'}
        </button>
        {!second && (
          <>
            : <PullTimes source={first} />
          </>
        )}
      </span>
      <RefreshButton sources={sources} />
    </>
  );
}

export function SourceProblem({ source }: { source: Source }): ReactNode {
  const canEdit = useAtomValue(canEditAtom);
  const { isBusy, error, submit } = useSubmission();
  const { problem, part, needs_review, failing_since } = source;
  if (!failing_since) return null;
  const whose = part ? `The source of ${part}` : 'The source';
  return (
    <Notice
      tone="warning"
      title={needs_review ? `${whose} needs a look` : `${whose} cannot be fetched`}
      action={
        needs_review &&
        canEdit && (
          <Button
            size="sm"
            busy={isBusy}
            onClick={() => submit((signal) => previewLink({}, { source }, signal))}
          >
            Review it
          </Button>
        )
      }
    >
      {problem} The rows are as they were. This began <RelativeTime time={failing_since} />.
      {error && <p role="alert">{error}</p>}
    </Notice>
  );
}

export function SourceProblems({ datasetId }: { datasetId: string }): ReactNode {
  return useSourcesOf(datasetId).map((source) => <SourceProblem key={source.id} source={source} />);
}
