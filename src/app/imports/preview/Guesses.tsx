import type { ReactNode } from 'react';
import type { Column } from '../../../model/column.ts';
import type { Dataset } from '../../../model/dataset.ts';
import { Button } from '../../../ui/Button.tsx';
import { Notice } from '../../../ui/Notice.tsx';
import { Row } from '../../../ui/Stack.tsx';
import { keyOf, openRenames, storedColumns, withTarget, type Choices } from '../choices.ts';
import type { Review } from '../review/review.ts';
import { describeKey } from '../rewrite.ts';
import type { TablePreview } from '../worker/import-host.ts';
import styles from './Preview.module.css';

interface GuessesProps {
  review: Review;
  choices: Choices;
  table: TablePreview;
  dataset: Dataset;
}

/** What was guessed about the key and the columns, to correct, and what could not be, to decide. */
export function Guesses(props: GuessesProps): ReactNode {
  const { review, choices, table, dataset } = props;
  const guessed = table.columns.filter(({ source }) => choices.guessed.includes(source));
  const deleted = table.allColumns.filter(
    (it) => it.omitted && choices.deleted.includes(it.source),
  );

  function settle(source: string, target: Column | undefined): void {
    review.choose({
      options: withTarget(choices.options, table.allColumns, dataset, { source, target }),
      guessed: choices.guessed.filter((it) => it !== source),
      possibleRenames: choices.possibleRenames.filter((it) => it.source !== source),
    });
  }
  const separating = (source: string): ReactNode => (
    <Button size="sm" onClick={() => settle(source, undefined)}>
      No, it is new
    </Button>
  );

  return (
    <>
      <KeyQuestion {...props} />
      {openRenames(choices, table.columns, dataset).map(({ source, target }) => (
        <Notice
          key={source}
          tone="warning"
          title={`Is ${source} the dataset’s ${target.name}, renamed?`}
        >
          The file has no {target.name}, and the values do not settle it.
          <Row wrap className={styles.answers}>
            <Button size="sm" onClick={() => settle(source, target)}>
              Yes, put it in {target.name}
            </Button>
            {separating(source)}
          </Row>
        </Notice>
      ))}
      {guessed.map(({ source, name }) => (
        <Notice key={source} action={separating(source)}>
          <b>{source}</b> looks like <b>{name}</b> renamed, so its values go there.
        </Notice>
      ))}
      {deleted.map(({ source }) => (
        <Notice
          key={source}
          action={
            <Button size="sm" onClick={() => review.chooseForColumn({ source, omit: false })}>
              Add it again
            </Button>
          }
        >
          <b>{source}</b> was deleted from the dataset, so it is left out.
        </Notice>
      ))}
    </>
  );
}

function KeyQuestion({ review, choices, dataset }: GuessesProps): ReactNode {
  const { mode, possibleKey } = choices;
  if (possibleKey.length === 0 || mode === 'replace' || keyOf(choices, dataset).length > 0)
    return null;
  const name = describeKey(storedColumns(dataset).filter(({ id }) => possibleKey.includes(id)));
  const isAppend = mode === 'append';

  return (
    <Notice tone={isAppend ? 'info' : 'warning'} title={`Does ${name} identify a row?`}>
      Some rows of the file have the same {name} as rows of the dataset. Matching overwrites those,
      and appending keeps both.
      <Row wrap className={styles.answers}>
        <Button
          size="sm"
          onClick={() => review.choose({ key: possibleKey, mode: isAppend ? 'merge' : mode })}
        >
          Match rows by {name}
        </Button>
        {!isAppend && (
          <Button size="sm" onClick={() => review.choose({ mode: 'append' })}>
            Append every row
          </Button>
        )}
      </Row>
    </Notice>
  );
}
