import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import type { Column } from '../../../model/column.ts';
import type { Dataset } from '../../../model/dataset.ts';
import { formatCell, formatCount, formatNumber } from '../../../model/format.ts';
import type { Cell, Cells } from '../../../model/row.ts';
import { Button } from '../../../ui/Button.tsx';
import { Notice } from '../../../ui/Notice.tsx';
import { Skeleton } from '../../../ui/Skeleton.tsx';
import { calendarAtom } from '../../state/atoms.ts';
import {
  columnNamed,
  draftIds,
  keyOf,
  missingColumns,
  storedColumns,
  withTarget,
} from '../choices.ts';
import { importsAtom } from '../import-atoms.ts';
import type { Review } from '../review/review.ts';
import { isBusy, type ReviewState } from '../review/states.ts';
import type { CellDifference, Diff } from '../worker/diff.ts';
import { KeyProblems } from './KeyProblems.tsx';
import { listOf } from './labels.ts';
import { MissingColumn } from './MissingColumn.tsx';
import styles from './Preview.module.css';

/** Losing more than this share of its rows is rarely what was meant for a dataset. */
const LARGE_SHRINK = 0.25;
const EXAMPLE_CELLS = 5;

interface SummaryProps {
  review: Review;
  state: ReviewState;
  dataset: Dataset;
}

interface Wording {
  row: (cells: Cells) => string;
  change: (change: CellDifference) => string;
}

function wordingFor(columns: Column[], key: Column[], timeZone: string): Wording {
  const show = (cell: Cell | undefined, column: Column): string =>
    formatCell(cell, column, timeZone);
  const some = (cells: Cells, among: Column[]): string =>
    among
      .map((column) => show(cells[column.id], column))
      .filter(Boolean)
      .slice(0, EXAMPLE_CELLS)
      .join(' · ');
  return {
    row: (cells) => some(cells, columns),
    change({ row, column: id, after }) {
      const column = columns.find((it) => it.id === id);
      if (!column) return some(row, key);
      const outcome = after === undefined ? 'removed' : show(after, column) || 'blank';
      const name = some(row, key.length > 0 ? key : columns.slice(0, 1));
      return `${name}: ${column.name} ${show(row[id], column) || 'blank'} → ${outcome}`;
    },
  };
}

/** What the file would do to the dataset: to its rows, and to its columns. */
export function UpdateSummary(props: SummaryProps): ReactNode {
  const { review, state, dataset } = props;
  const { choices, comparison, table } = state;
  const { timeZone } = useAtomValue(calendarAtom);
  const running = [...useAtomValue(importsAtom).values()].find(
    ({ dataset_id, status }) => dataset_id === dataset.id && status === 'running',
  );
  if (!table) return null;

  const ids = draftIds(table.columns, dataset);
  const added = table.columns
    .map((column, position) => ({ ...column, id: ids[position] ?? '' }))
    .filter(({ name }) => !columnNamed(dataset, name));
  const columns = [...storedColumns(dataset), ...added];
  const wording = wordingFor(columns, keyOf(choices, dataset), timeZone);

  return (
    <section aria-label="What will change" className={styles.notices}>
      {comparison && <Tallies diff={comparison.diff} wording={wording} />}
      {!comparison && isBusy(state) && <Skeleton height={96} />}
      {comparison && <KeyProblems report={comparison.keyReport} unit="line" />}
      {comparison && <RowWarnings diff={comparison.diff} wording={wording} {...props} />}
      <Guesses {...props} />
      {added.length > 0 && dataset.columns.length > 0 && (
        <Notice>
          The dataset gains <b>{listOf(added.map(({ name }) => name))}</b>.
        </Notice>
      )}
      {missingColumns(dataset, table.columns).map((column) => (
        <MissingColumn key={column.id} {...{ review, choices, dataset, column }} />
      ))}
      {running && (
        <Notice>
          {running.actor_name} is importing {running.source}. Yours will wait for that to end.
        </Notice>
      )}
    </section>
  );
}

function Tallies({ diff, wording }: { diff: Diff; wording: Wording }): ReactNode {
  const examples = {
    added: diff.added.examples.map(wording.row),
    changed: diff.changed.examples.map(wording.change),
    removed: diff.removed.examples.map(wording.row),
  };
  return (
    <div className={styles.tallies}>
      {(['added', 'changed', 'removed'] as const).map((kind) => (
        <div key={kind} className={styles.tally} data-kind={diff[kind].count > 0 ? kind : 'none'}>
          <h3>
            <strong className="tabular">{formatNumber(diff[kind].count)}</strong> {kind}
          </h3>
          <ul>
            {examples[kind].map((example, index) => (
              <li key={index} className="truncate" title={example}>
                {example}
              </li>
            ))}
          </ul>
        </div>
      ))}
    </div>
  );
}

function RowWarnings(props: SummaryProps & { diff: Diff; wording: Wording }): ReactNode {
  const { review, state, diff, wording } = props;
  const { rowsBefore, rowsAfter, handEdits, repeatedKeys, kept } = diff;
  return (
    <>
      {repeatedKeys.count > 0 && (
        <Notice tone="error" title="The dataset’s own rows repeat this key">
          For one: {repeatedKeys.examples.map(wording.row)[0]}. Add a column to the key, or replace
          the data.
        </Notice>
      )}
      {rowsAfter < rowsBefore * (1 - LARGE_SHRINK) && (
        <Notice tone="warning">
          The dataset will shrink from {formatNumber(rowsBefore)} to {formatCount(rowsAfter, 'row')}
          . Check that this is the whole file.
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
          The file lacks {formatNumber(kept)} of the dataset’s rows, which will stay.
        </Notice>
      )}
    </>
  );
}

function Guesses({ review, state: { choices, table }, dataset }: SummaryProps): ReactNode {
  const guessed = table?.columns.filter(({ source }) => choices.guessed.includes(source)) ?? [];

  function separate(source: string): void {
    const match = { source, target: undefined };
    review.choose({
      options: withTarget(choices.options, guessed, dataset, match),
      guessed: choices.guessed.filter((it) => it !== source),
    });
  }

  return guessed.map(({ source, name }) => (
    <Notice
      key={source}
      action={
        <Button size="sm" onClick={() => separate(source)}>
          No, it is new
        </Button>
      }
    >
      <b>{source}</b> looks like <b>{name}</b> renamed, so its values go there.
    </Notice>
  ));
}
