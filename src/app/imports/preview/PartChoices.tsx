import { useAtomValue } from 'jotai';
import { Layers, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Dataset } from '../../../model/dataset.ts';
import { formatCount, formatNumber } from '../../../model/format.ts';
import { canHoldParts, partColumnOf, partNames } from '../../../model/part.ts';
import { Button } from '../../../ui/Button.tsx';
import { Field } from '../../../ui/Field.tsx';
import { IconButton } from '../../../ui/IconButton.tsx';
import { Notice } from '../../../ui/Notice.tsx';
import { Select } from '../../../ui/Select.tsx';
import { Row } from '../../../ui/Stack.tsx';
import { TextInput } from '../../../ui/TextInput.tsx';
import { DivideDialog } from '../../parts/DivideDialog.tsx';
import { likeliestPartColumn, newPartNameIn } from '../../parts/part-guesses.ts';
import { PartPicker } from '../../parts/PartPicker.tsx';
import styles from '../../parts/Parts.module.css';
import { describeParts, describeSpan } from '../../parts/reach.ts';
import { calendarAtom } from '../../state/atoms.ts';
import type { Choices } from '../choices.ts';
import { importsAtom } from '../import-atoms.ts';
import { partColumnInFile, spanColumns, spanOf } from '../part-choices.ts';
import type { Review } from '../review/review.ts';
import { mayBeAnotherPart, type Diff } from '../worker/diff.ts';

const ALL_DATES = 'all';

interface UpdateProps {
  review: Review;
  choices: Choices;
  dataset: Dataset;
}

/** Which part a file updates. */
export function PartChoice({ review, choices, dataset }: UpdateProps): ReactNode {
  const imports = [...useAtomValue(importsAtom).values()];
  const column = partColumnOf(dataset);
  if (!column) return null;
  const hasOwn = review.state.table?.columns.some(({ name }) => name === column.name);
  const earlier = imports.filter((it) => it.dataset_id === dataset.id).map((it) => it.source);

  return (
    <PartPicker
      key={dataset.id}
      label={column.name}
      hint={!hasOwn && 'Each row of the file gets it.'}
      dataset={dataset}
      none={hasOwn ? 'As in the file' : undefined}
      suggestion={newPartNameIn(review.file.name, [dataset.name, column.name, ...earlier])}
      value={choices.part}
      onChange={(part) => review.send({ type: 'chosePart', part })}
    />
  );
}

/** Whether a mirror or replace reaches beyond the file's own dates. */
export function SpanChoice({ review, choices, dataset }: UpdateProps): ReactNode {
  const chosen = spanOf(choices, dataset);
  const inFile = spanColumns(dataset, review.state.table?.columns ?? []);
  const columns = chosen && !inFile.includes(chosen) ? [chosen, ...inFile] : inFile;
  if (columns.length === 0 || (choices.mode !== 'mirror' && choices.mode !== 'replace'))
    return null;

  const options = columns.map(({ id, name }) => ({
    value: id,
    label: `Only from the file’s first ${name} to its last`,
  }));
  return (
    <Field label="Dates">
      <Select
        value={chosen?.id ?? ALL_DATES}
        options={[{ value: ALL_DATES, label: 'All dates' }, ...options]}
        onChange={(id) => review.choose({ span: id === ALL_DATES ? undefined : id })}
      />
    </Field>
  );
}

/** Lets a first file be the first part of its dataset. */
export function FirstPart({ review, choices }: Omit<UpdateProps, 'dataset'>): ReactNode {
  const file = review.state.table?.columns ?? [];
  const own = partColumnInFile(choices, file);

  if (choices.partColumn === undefined) {
    const partColumn = likeliestPartColumn(file.filter(canHoldParts))?.name ?? '';
    const part = newPartNameIn(review.file.name, []);
    return (
      <div className={styles.offer}>
        <Button variant="ghost" icon={Layers} onClick={() => review.choose({ partColumn, part })}>
          Others will send files like this
        </Button>
      </div>
    );
  }
  return (
    <Row align="start" className={styles.first}>
      <Field
        label="Parts go by"
        hint={own ? 'The file has this column.' : 'A column, which is added.'}
      >
        <TextInput
          placeholder="Depot"
          value={choices.partColumn}
          onChange={(event) => review.choose({ partColumn: event.target.value })}
        />
      </Field>
      {!own && (
        <Field label="This file’s part">
          <TextInput
            maxLength={200}
            value={choices.part ?? ''}
            onChange={(event) => review.choose({ part: event.target.value })}
          />
        </Field>
      )}
      <IconButton
        icon={X}
        label="No parts"
        onClick={() => review.choose({ partColumn: undefined, part: undefined })}
      />
    </Row>
  );
}

/** Says how far an update reaches. */
export function ReachNotice({ choices, dataset, diff }: UpdateProps & { diff: Diff }): ReactNode {
  const { timeZone } = useAtomValue(calendarAtom);
  const { parts, span } = diff.reach;
  const spanColumn = spanOf(choices, dataset);
  const fresh = parts.filter((name) => !partNames(dataset.parts).includes(name));
  const others = diff.rowsBefore - diff.ownRows;
  const sentences = [
    parts.length > fresh.length && `This is for ${describeParts(parts)}.`,
    fresh.length > 0 &&
      `${describeParts(fresh)} ${fresh.length > 1 ? 'are new parts' : 'is a new part'}.`,
    parts.length > 0 &&
      others > 0 &&
      `The other ${formatCount(others, 'row stays as it is', 'rows stay as they are')}.`,
    spanColumn &&
      (span
        ? `Only rows of ${describeSpan(span, spanColumn, timeZone)} can be removed.`
        : `The file has no ${spanColumn.name}, so no row is removed.`),
  ].filter(Boolean);
  return sentences.length > 0 && <Notice>{sentences.join(' ')}</Notice>;
}

/** Warns of a file whose ids are the dataset's, but whose rows are not. */
export function StrangerWarning({
  choices,
  dataset,
  diff,
}: UpdateProps & { diff: Diff }): ReactNode {
  const [isDividing, setDividing] = useState(false);
  const matched = diff.changed.count + diff.unchanged;
  const column = partColumnOf(dataset);

  return (
    <>
      {mayBeAnotherPart(diff) && choices.mode !== 'append' && (
        <Notice
          tone="warning"
          title="This file may be another part’s"
          action={
            !column && (
              <Button size="sm" onClick={() => setDividing(true)}>
                Divide into parts…
              </Button>
            )
          }
        >
          Of the {formatNumber(matched)} rows that it matches, {formatNumber(diff.strangers)} would
          change beyond recognition.{' '}
          {column
            ? `Check its ${column.name} above.`
            : 'If it is from another depot or branch that uses the same ids, give each its own part.'}
        </Notice>
      )}
      {isDividing && <DivideDialog dataset={dataset} onClose={() => setDividing(false)} />}
    </>
  );
}
