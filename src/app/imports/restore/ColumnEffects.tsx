import { dequal } from 'dequal';
import type { ReactNode } from 'react';
import { isStored, TYPE_LABELS, type Column } from '../../../model/column.ts';
import type { RestorePreview } from '../../../model/import.ts';
import { partColumnOf } from '../../../model/part.ts';
import { Notice } from '../../../ui/Notice.tsx';
import { formulasBrokenBy } from '../../datasets/dependants.ts';
import { Breakage } from '../preview/MissingColumn.tsx';
import { describeKey } from '../rewrite.ts';

interface ColumnEffectsProps {
  datasetId: string;
  preview: RestorePreview;
}

function describeChanges(present: Column | undefined, restored: Column): string[] {
  if (!present) return [`${restored.name} comes back.`];
  const { name } = present;
  return [
    restored.name !== name && `${name} is named ${restored.name} again.`,
    restored.formula !== present.formula && `${name} gets its earlier formula back.`,
    !dequal(restored.lookup, present.lookup) && `${name} gets its earlier lookup back.`,
    isStored(restored) &&
      restored.type !== present.type &&
      `${name} becomes ${TYPE_LABELS[restored.type].toLowerCase()} again.`,
  ].filter((it) => it !== false);
}

/** What a restore does to the columns and the key. */
export function ColumnEffects({ datasetId, preview }: ColumnEffectsProps): ReactNode {
  const { columns, key_columns, shown } = preview;
  const gone = shown.columns.filter(({ id }) => !columns.some((it) => it.id === id));
  const key = describeKey(columns.filter(({ id }) => key_columns.includes(id)));
  const keyChange = key ? `The key is ${key} again.` : 'The dataset has no key again.';
  const partColumn = partColumnOf(preview)?.name;
  const partChange = partColumn
    ? `Parts go by ${partColumn} again.`
    : 'The dataset has no parts again.';
  const changes = [
    ...columns.flatMap((column) =>
      describeChanges(
        shown.columns.find(({ id }) => id === column.id),
        column,
      ),
    ),
    ...formulasBrokenBy(shown.columns, columns).map(
      ({ name }) => `The formula of ${name} stops working.`,
    ),
    ...(key_columns.join() === shown.key_columns.join() ? [] : [keyChange]),
    ...(preview.part_column === shown.part_column ? [] : [partChange]),
  ];

  return (
    <>
      {gone.map(({ id, name, ...column }) => (
        <Notice key={id} tone="warning">
          The column <b>{name}</b> goes{!isStored(column) && ', with what it is computed from'}.{' '}
          <Breakage datasetId={datasetId} columnId={id} />
        </Notice>
      ))}
      {changes.length > 0 && <Notice>{changes.join(' ')}</Notice>}
    </>
  );
}
