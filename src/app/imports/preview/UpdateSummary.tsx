import { useAtomValue } from 'jotai';
import { useEffect, type ReactNode } from 'react';
import { liveDataset } from '../../../client/datasets/live-dataset.ts';
import type { Dataset } from '../../../model/dataset.ts';
import { formatCount, formatNumber } from '../../../model/format.ts';
import { Button } from '../../../ui/Button.tsx';
import { Notice } from '../../../ui/Notice.tsx';
import { Skeleton } from '../../../ui/Skeleton.tsx';
import { describeParts } from '../../parts/reach.ts';
import { calendarAtom } from '../../state/atoms.ts';
import { client } from '../../state/client.ts';
import {
  columnNamed,
  draftIds,
  keyOf,
  missingColumns,
  openRenames,
  rowColumns,
  storedColumns,
} from '../choices.ts';
import { importsAtom } from '../import-atoms.ts';
import type { Review } from '../review/review.ts';
import { isBusy, type ReviewState } from '../review/states.ts';
import { countsOf, type Diff } from '../worker/diff.ts';
import { Guesses } from './Guesses.tsx';
import { KeyProblems } from './KeyProblems.tsx';
import { listOf } from './labels.ts';
import { MissingColumn } from './MissingColumn.tsx';
import { ReachNotice, StrangerWarning } from './PartChoices.tsx';
import styles from './Preview.module.css';
import { Tallies } from './Tallies.tsx';
import { wordingFor, type Wording } from './wording.ts';

/** Losing more than this share of its rows is rarely what was meant for a dataset. */
const LARGE_SHRINK = 0.25;
const COMPARE_EVERY_MS = 1000;

interface SummaryProps {
  review: Review;
  state: ReviewState;
  dataset: Dataset;
}

/** What the file would do to the dataset: to its rows, and to its columns. */
export function UpdateSummary(props: SummaryProps): ReactNode {
  const { review, state, dataset } = props;
  const { choices, comparison, table } = state;
  const { timeZone } = useAtomValue(calendarAtom);
  const running = [...useAtomValue(importsAtom).values()].find(
    ({ dataset_id, status }) => dataset_id === dataset.id && status === 'running',
  );
  useLiveComparison(review, dataset.id);
  if (!table) return null;

  const ids = draftIds(table.columns, dataset);
  const added = table.columns
    .map((column, position) => ({ ...column, id: ids[position] ?? '' }))
    .filter(({ name }) => !columnNamed(dataset, name));
  // A column that is being asked about is neither new nor missing yet.
  const asked = openRenames(choices, table.columns, dataset);
  const gained = added.filter(({ source }) => !asked.some((it) => it.source === source));
  const missing = missingColumns(dataset, table.columns).filter(
    (column) => !asked.some(({ target }) => target === column),
  );
  const columns = [...storedColumns(dataset), ...added];
  const wording = wordingFor(columns, keyOf(choices, dataset), timeZone);

  return (
    <section aria-label="What will change" className={styles.notices}>
      {comparison && (
        <Tallies
          counts={countsOf(comparison.diff)}
          examples={{
            added: comparison.diff.added.examples.map(wording.row),
            changed: comparison.diff.changed.examples.map(wording.change),
            removed: comparison.diff.removed.examples.map(wording.row),
          }}
        />
      )}
      {comparison?.isRevised && (
        <Notice tone="warning">
          “{dataset.name}” has changed since you opened this. The preview is up to date.
        </Notice>
      )}
      {!comparison && isBusy(state) && <Skeleton height={96} />}
      {comparison && <StrangerWarning {...{ review, choices, dataset }} diff={comparison.diff} />}
      {comparison && <ReachNotice {...{ review, choices, dataset }} diff={comparison.diff} />}
      {comparison && <KeyProblems report={comparison.keyReport} unit="line" />}
      {comparison && <RowWarnings diff={comparison.diff} wording={wording} {...props} />}
      <Guesses {...{ review, choices, table, dataset }} />
      {gained.length > 0 && rowColumns(dataset).length > 0 && (
        <Notice>
          The dataset gains <b>{listOf(gained.map(({ name }) => name))}</b>.
        </Notice>
      )}
      {missing.map((column) => (
        <MissingColumn key={column.id} {...{ review, choices, dataset, column }} />
      ))}
      {running && (
        <Notice>
          {running.actor_name} is importing {running.source}. Yours will wait for that to end, and
          comes back here if it would then do more.
        </Notice>
      )}
    </section>
  );
}

/** Keeps the comparison up to date with what colleagues and feeds write while it is on show. */
function useLiveComparison(review: Review, datasetId: string): void {
  useEffect(() => {
    const { state } = liveDataset(client, datasetId);
    const release = state.subscribe(() => {});
    const timer = setInterval(() => {
      const updatedAt = state.peek().dataset?.updated_at;
      if (updatedAt) void review.checkRows(updatedAt);
    }, COMPARE_EVERY_MS);
    return () => {
      clearInterval(timer);
      release();
    };
  }, [review, datasetId]);
}

function RowWarnings(props: SummaryProps & { diff: Diff; wording: Wording }): ReactNode {
  const { review, state, dataset, diff, wording } = props;
  const { ownRows, rowsAfter, handEdits, repeatedKeys, kept, reach } = diff;
  const ownRowsAfter = ownRows + diff.added.count - diff.removed.count;
  const parts = reach.parts.length > 0 ? describeParts(reach.parts) : undefined;
  return (
    <>
      {repeatedKeys.count > 0 && (
        <Notice tone="error" title="The dataset’s own rows repeat this key">
          For one: {repeatedKeys.examples.map(wording.row)[0]}. Add a column to the key, or replace
          the data.
        </Notice>
      )}
      {ownRowsAfter < ownRows * (1 - LARGE_SHRINK) && (
        <Notice tone="warning">
          {parts ?? 'The dataset'} will shrink from {formatNumber(ownRows)} to{' '}
          {formatCount(ownRowsAfter, 'row')}. Check that this is the whole file.
        </Notice>
      )}
      {dataset.keep_rows !== null && rowsAfter > dataset.keep_rows && (
        <Notice tone="warning">
          The dataset keeps its newest {formatCount(dataset.keep_rows, 'row')}, so{' '}
          {formatNumber(rowsAfter - dataset.keep_rows)} will go afterwards.
        </Notice>
      )}
      {dataset.keep_days !== null && (
        <Notice>
          The dataset keeps its last {formatCount(dataset.keep_days, 'day')}, so any older rows will
          go within the hour.
        </Notice>
      )}
      {handEdits.count > 0 && (
        <Notice
          tone="warning"
          title={`${formatCount(handEdits.count, 'hand edit')} will be overwritten`}
        >
          {handEdits.examples.map(wording.change).join('; ')}
        </Notice>
      )}
      {kept > 0 && state.choices.mode === 'merge' && (
        <Notice
          action={
            <Button size="sm" onClick={() => review.choose({ mode: 'mirror' })}>
              Remove them
            </Button>
          }
        >
          The file lacks {formatNumber(kept)} of{' '}
          {parts ? `the rows of ${parts}` : 'the dataset’s rows'}, which will stay.
        </Notice>
      )}
    </>
  );
}
