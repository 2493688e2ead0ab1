import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import type { Dataset } from '../../../model/dataset.ts';
import { IMPORT_MODES, type ImportMode } from '../../../model/import.ts';
import { Field, FieldGroup } from '../../../ui/Field.tsx';
import { SegmentedControl } from '../../../ui/SegmentedControl.tsx';
import { Select } from '../../../ui/Select.tsx';
import { TextInput } from '../../../ui/TextInput.tsx';
import { datasetsAtom } from '../../datasets/dataset-atoms.ts';
import { FollowField } from '../../sources/FollowField.tsx';
import { isPresentKey, keyOf, storedColumns, type Choices } from '../choices.ts';
import { KeyPicker } from '../KeyPicker.tsx';
import { spanOf } from '../part-choices.ts';
import type { Review } from '../review/review.ts';
import { FirstPart, PartChoice, SpanChoice } from './PartChoices.tsx';
import styles from './Preview.module.css';

const NEW = 'new';

const MODES: Record<ImportMode, { label: string; hint: string; confinedHint?: string }> = {
  append: { label: 'Append', hint: 'Adds every row of the file.' },
  merge: { label: 'Merge', hint: 'Adds new rows and updates the rest.' },
  mirror: {
    label: 'Mirror',
    hint: 'Merges, and removes rows the file lacks.',
    confinedHint: 'Merges, and removes what the file lacks of its part or dates.',
  },
  replace: {
    label: 'Replace',
    hint: 'Keeps nothing but the file.',
    confinedHint: 'Keeps nothing of its part or dates but the file.',
  },
};

interface DestinationProps {
  review: Review;
  choices: Choices;
  dataset: Dataset | undefined;
}

export function Destination({ review, choices, dataset }: DestinationProps): ReactNode {
  const datasets = useAtomValue(datasetsAtom);
  const updates = [...datasets.values()]
    .sort((a, b) => a.name.localeCompare(b.name))
    .map(({ id, name }) => ({ value: id, label: `Update “${name}”` }));
  const remembered = dataset && review.state.isRemembered && 'Read with last time’s settings.';

  return (
    <div className={styles.destination}>
      {(datasets.size > 0 || choices.datasetId) && (
        <Field label="Destination" hint={remembered}>
          <Select
            value={choices.datasetId ?? NEW}
            options={[{ value: NEW, label: 'A new dataset' }, ...updates]}
            onChange={(id) => review.send({ type: 'aimed', datasetId: datasets.get(id)?.id })}
          />
        </Field>
      )}
      {dataset && <PartChoice review={review} choices={choices} dataset={dataset} />}
      {dataset ? (
        <ModeAndKey review={review} choices={choices} dataset={dataset} />
      ) : (
        <Field label="Dataset name">
          <TextInput
            value={choices.name}
            maxLength={120}
            onChange={(event) => review.send({ type: 'renamed', name: event.target.value })}
          />
        </Field>
      )}
      {dataset ? (
        <SpanChoice review={review} choices={choices} dataset={dataset} />
      ) : (
        <FirstPart review={review} choices={choices} />
      )}
      {review.landing.link && <FollowField link={review.landing.link} choices={choices} />}
    </div>
  );
}

function ModeAndKey({
  review,
  choices,
  dataset,
}: DestinationProps & { dataset: Dataset }): ReactNode {
  const { mode, key } = choices;
  const isNewKey = key.length > 0 && !isPresentKey(keyOf(choices, dataset), dataset);
  const isConfined = Boolean(dataset.part_column ?? spanOf(choices, dataset));
  const hint = (isConfined && MODES[mode].confinedHint) || MODES[mode].hint;
  return (
    <>
      <FieldGroup label="How" hint={hint}>
        <SegmentedControl
          label="Mode"
          value={mode}
          options={IMPORT_MODES.map((value) => ({ value, label: MODES[value].label }))}
          onChange={(value) => review.choose({ mode: value })}
        />
      </FieldGroup>
      {(mode === 'merge' || mode === 'mirror') && (
        <FieldGroup
          label="Match rows by"
          hint={isNewKey && 'This becomes the dataset’s key, for later files and feeds too.'}
        >
          <KeyPicker
            columns={storedColumns(dataset)}
            value={key}
            onChange={(ids) => review.choose({ key: ids })}
          />
        </FieldGroup>
      )}
    </>
  );
}
