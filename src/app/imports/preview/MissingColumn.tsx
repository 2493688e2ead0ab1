import type { ReactNode } from 'react';
import type { Column } from '../../../model/column.ts';
import type { Dataset } from '../../../model/dataset.ts';
import { Checkbox } from '../../../ui/Checkbox.tsx';
import { Notice } from '../../../ui/Notice.tsx';
import { describeUse, useWidgetsUsing } from '../../datasets/widgets-using.ts';
import { keyOf, type Choices } from '../choices.ts';
import { spanOf } from '../part-choices.ts';
import type { Review } from '../review/review.ts';
import { listOf } from './labels.ts';

interface MissingColumnProps {
  review: Review;
  choices: Choices;
  dataset: Dataset;
  column: Column;
}

/** A column that the dataset has and the file lacks. It stays unless the person says otherwise. */
export function MissingColumn({ review, choices, dataset, column }: MissingColumnProps): ReactNode {
  const { id, name } = column;
  const isKey = keyOf(choices, dataset).includes(column);
  const isConfined = Boolean(dataset.part_column ?? spanOf(choices, dataset));
  const isRemoved = choices.removed.includes(id);
  const others = choices.removed.filter((it) => it !== id);
  const kept =
    choices.mode === 'replace'
      ? isConfined
        ? 'It stays, but empty in the file’s rows.'
        : 'It stays, but empty.'
      : 'It keeps its values; new rows have none.';

  return (
    <Notice
      tone={isRemoved || choices.mode === 'replace' ? 'warning' : 'info'}
      action={
        // Removing it would take the other parts' values too.
        !isKey &&
        (isRemoved || !dataset.part_column) && (
          <Checkbox
            label="Remove it"
            aria-label={`Remove it: ${name}`}
            checked={isRemoved}
            onChange={(remove) => review.choose({ removed: remove ? [...others, id] : others })}
          />
        )
      }
    >
      The file has no <b>{name}</b>.{' '}
      {isRemoved ? <Breakage datasetId={dataset.id} columnId={id} /> : kept}
    </Notice>
  );
}

export function Breakage({
  datasetId,
  columnId,
}: {
  datasetId: string;
  columnId: string;
}): ReactNode {
  const uses = useWidgetsUsing(datasetId, columnId).data?.map(describeUse);
  if (!uses) return 'Removing it breaks any widget that uses it.';
  if (uses.length === 0) return 'No widget uses it.';
  return `Removing it affects ${listOf(uses)}.`;
}
