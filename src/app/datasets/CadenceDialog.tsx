import { useState, type ReactNode } from 'react';
import type { Dataset } from '../../model/dataset.ts';
import { formatDuration } from '../../model/format.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Field } from '../../ui/Field.tsx';
import { Select } from '../../ui/Select.tsx';
import { updateDataset } from './dataset-actions.ts';

const MINUTES = [1, 5, 15, 30].map((count) => count * 60);
const HOURS = [1, 3, 6, 12].map((count) => count * 3600);
const DAYS = [1, 2, 3, 7, 14, 31].map((count) => count * 86_400);

export function CadenceDialog({
  dataset,
  onClose,
}: {
  dataset: Dataset;
  onClose: () => void;
}): ReactNode {
  const [seconds, setSeconds] = useState(dataset.cadence_seconds ?? 0);
  // A script may have set one that is not on offer.
  const choices = [...new Set([0, ...MINUTES, ...HOURS, ...DAYS, seconds])].toSorted(
    (a, b) => a - b,
  );
  const options = choices.map((choice) => ({
    value: String(choice),
    label: choice === 0 ? 'At no set time' : `At least every ${formatDuration(choice)}`,
  }));
  const counted = dataset.part_column
    ? 'It holds for each part. Files and feeds count, and edits do not.'
    : dataset.delivered_at
      ? 'Files and feeds count, and edits do not.'
      : 'Edits count too, until a feed or another file brings data.';

  function save(): void {
    void updateDataset(dataset.id, { cadence_seconds: seconds || null });
    onClose();
  }

  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary">
        Save
      </Button>
    </>
  );
  return (
    <Dialog size="sm" title="Expected updates" footer={footer} onSubmit={save} onClose={onClose}>
      <Field
        label="New data arrives"
        hint={`When it is late, boards and wall screens say so. ${counted}`}
      >
        <Select
          value={String(seconds)}
          options={options}
          onChange={(value) => setSeconds(Number(value))}
        />
      </Field>
    </Dialog>
  );
}
