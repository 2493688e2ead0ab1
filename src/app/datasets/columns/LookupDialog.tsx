import { useQuery } from '@tanstack/react-query';
import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import type { ColumnDraft, Lookup } from '../../../model/column.ts';
import { Field } from '../../../ui/Field.tsx';
import { Notice } from '../../../ui/Notice.tsx';
import { Skeleton } from '../../../ui/Skeleton.tsx';
import { Row } from '../../../ui/Stack.tsx';
import { ColumnSelect } from '../../../widgets/controls/ColumnSelect.tsx';
import { columnsAtom } from '../../state/live-datasets.ts';
import { datasetsAtom } from '../dataset-atoms.ts';
import { DatasetSelect } from '../DatasetSelect.tsx';
import { canMatch, MatchFields } from '../matching/MatchFields.tsx';
import { MatchPreview } from '../matching/MatchPreview.tsx';
import { sampleOf } from '../matching/sample.ts';
import { suggestLookupKey, type Pair } from '../matching/suggest.ts';
import { ColumnForm, type ColumnDialogProps } from './ColumnForm.tsx';

const NOTHING_CHOSEN: Pair[] = [['', '']];

/** Adds a column from another dataset, or changes where one comes from. */
export function LookupDialog(props: ColumnDialogProps): ReactNode {
  const { dataset, column } = props;
  const datasets = useAtomValue(datasetsAtom);
  const others = [...datasets.keys()].filter((id) => id !== dataset.id);
  const [chosen, choose] = useState<Partial<Lookup>>(
    column?.lookup ?? { dataset: others.length === 1 ? others[0] : undefined },
  );
  const [wasSubmitted, setWasSubmitted] = useState(false);
  const source = datasets.get(chosen.dataset ?? '');
  const own = useAtomValue(columnsAtom(dataset.id))?.filter(({ id }) => id !== column?.id) ?? [];
  const theirs = useAtomValue(columnsAtom(source?.id ?? null));
  const suggested = useSuggestedKey(dataset.id, chosen.on ? undefined : source?.id);

  const on = chosen.on ?? suggested;
  const unmatched = theirs?.filter(({ id }) => on?.every(([, key]) => key !== id));
  const brought = chosen.column
    ? theirs?.find(({ id }) => id === chosen.column)
    : (unmatched?.find((it) => own.every(({ name }) => name !== it.name)) ?? unmatched?.[0]);
  const lookup =
    source && theirs && brought && on && canMatch(on, { own, theirs })
      ? { dataset: source.id, column: brought.id, on }
      : undefined;

  function define(): Omit<ColumnDraft, 'name'> | undefined {
    setWasSubmitted(true);
    return lookup && brought && { type: brought.type, lookup };
  }

  const isNameTaken = own.some(({ name }) => name === brought?.name);
  return (
    <ColumnForm
      {...props}
      size="md"
      title={column ? 'Edit lookup' : 'Column from another dataset'}
      suggestedName={isNameTaken ? `${brought?.name} (${source?.name})` : brought?.name}
      define={define}
    >
      <Row even align="start">
        <Field label="From">
          <DatasetSelect
            except={dataset.id}
            value={source?.id}
            onChange={(id) => choose({ dataset: id })}
          />
        </Field>
        <Field label="Bring">
          <ColumnSelect
            columns={theirs ?? []}
            value={theirs ? (chosen.column ?? brought?.id) : undefined}
            onChange={(id) => choose({ ...chosen, column: id })}
          />
        </Field>
      </Row>
      {others.length === 0 && (
        <Notice>This workspace has no other dataset. Import one first.</Notice>
      )}
      {source && !(theirs && on) && <Skeleton height={160} />}
      {source && theirs && on && (
        <MatchFields
          own={own}
          theirs={theirs}
          sourceName={source.name}
          pairs={on}
          fewest={1}
          onChange={(pairs) => choose({ ...chosen, on: pairs })}
        />
      )}
      {lookup && <MatchPreview datasetId={dataset.id} columns={own} lookup={lookup} />}
      {wasSubmitted && !lookup && (
        <Notice tone="error">
          Choose a dataset, a column to bring, and columns of one type to match.
        </Notice>
      )}
    </ColumnForm>
  );
}

function useSuggestedKey(datasetId: string, sourceId: string | undefined): Pair[] | undefined {
  const { data, isError } = useQuery({
    queryKey: ['lookup key', datasetId, sourceId],
    queryFn: async () =>
      suggestLookupKey(...(await Promise.all([sampleOf(datasetId), sampleOf(sourceId!)]))),
    enabled: sourceId !== undefined,
    staleTime: Infinity,
  });
  return isError || data?.length === 0 ? NOTHING_CHOSEN : data;
}
