import { useAtomValue } from 'jotai';
import { useRef, type ReactNode } from 'react';
import { faultOf } from '../../client/targets/fault.ts';
import type { TimeUnit } from '../../model/calendar.ts';
import type { Column } from '../../model/column.ts';
import type { Target } from '../../model/metric.ts';
import { Field } from '../../ui/Field.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Select } from '../../ui/Select.tsx';
import { Skeleton } from '../../ui/Skeleton.tsx';
import { Row } from '../../ui/Stack.tsx';
import { showErrorToast } from '../../ui/toast.ts';
import { ColumnSelect, TIME_TYPES } from '../../widgets/controls/ColumnSelect.tsx';
import { NumberInput } from '../../widgets/controls/NumberInput.tsx';
import type { Display } from '../../widgets/questions/measure.ts';
import { dateColumnOf } from '../../widgets/questions/row-selection.ts';
import { datasetsAtom } from '../datasets/dataset-atoms.ts';
import { DatasetSelect } from '../datasets/DatasetSelect.tsx';
import { canMatch, MatchFields } from '../datasets/matching/MatchFields.tsx';
import { sampleOf } from '../datasets/matching/sample.ts';
import { columnsAtom } from '../state/live-datasets.ts';
import { suggestTarget, type SheetTarget } from './suggest-target.ts';

const KINDS = [
  { value: 'none', label: 'None' },
  { value: 'number', label: 'A number' },
  { value: 'sheet', label: 'From another dataset' },
] as const;
const PERIODS = (['hour', 'day', 'week', 'month', 'quarter', 'year'] as const).map((value) => ({
  value,
  label: value,
}));

/** A target with any part still to be chosen. One from a dataset has `on`, and a number does not. */
export type TargetDraft = { per: TimeUnit; value?: number } & Partial<SheetTarget>;

export function finishedTarget({
  value,
  per,
  dataset,
  column,
  dateColumn,
  on,
}: TargetDraft): Target | undefined {
  if (!on) return value === undefined ? undefined : { value, per };
  if (!dataset || !column || on.flat().includes('')) return undefined;
  return { dataset, column, ...(dateColumn && { dateColumn }), per, on };
}

interface TargetFieldsProps {
  datasetId: string;
  columns: readonly Column[];
  /** The metric's. */
  display: Display;
  value: TargetDraft | undefined;
  onChange: (target: TargetDraft | undefined) => void;
}

export function TargetFields({
  datasetId,
  columns,
  display,
  value,
  onChange,
}: TargetFieldsProps): ReactNode {
  const datasets = useAtomValue(datasetsAtom);
  const sheet = datasets.get(value?.dataset ?? '');
  const theirs = useAtomValue(columnsAtom(sheet?.id ?? null));
  const lastChoice = useRef(0);
  const per = value?.per ?? 'month';

  /** A suggestion that arrives after another choice is dropped. */
  function choose(next: TargetDraft | undefined): number {
    onChange(next);
    return ++lastChoice.current;
  }

  function chooseSheet(dataset: string | undefined): void {
    const choice = choose({ per, dataset, on: [] });
    if (!dataset) return;
    Promise.all([sampleOf(datasetId), sampleOf(dataset)]).then((samples) => {
      if (choice === lastChoice.current) onChange({ dataset, ...suggestTarget(...samples) });
    }, showErrorToast);
  }

  function chooseKind(kind: (typeof KINDS)[number]['value']): void {
    const others = [...datasets.keys()].filter((id) => id !== datasetId);
    if (kind === 'sheet') chooseSheet(others.length === 1 ? others[0] : undefined);
    else choose(kind === 'number' ? { per } : undefined);
  }

  const target = value && finishedTarget(value);
  const fault =
    target &&
    sheet &&
    theirs &&
    canMatch(value.on ?? [], { own: columns, theirs }) &&
    faultOf(target, { ...sheet, columns: theirs }, columns, display, dateColumnOf({}, columns));
  const period = value && (
    <Field label="For each">
      <Select value={per} options={PERIODS} onChange={(unit) => choose({ ...value, per: unit })} />
    </Field>
  );
  return (
    <>
      <Row even align="start">
        <Field label="Target">
          <Select
            value={value ? (value.on ? 'sheet' : 'number') : 'none'}
            options={KINDS}
            onChange={chooseKind}
          />
        </Field>
        {value && !value.on && (
          <>
            <Field label="Amount">
              <NumberInput
                format={display.format}
                value={value.value}
                onChange={(it) => choose({ per, value: it ?? undefined })}
              />
            </Field>
            {period}
          </>
        )}
        {value?.on && (
          <Field label="Dataset of targets">
            <DatasetSelect except={datasetId} value={sheet?.id} onChange={chooseSheet} />
          </Field>
        )}
      </Row>
      {value?.on && sheet && !theirs && <Skeleton height={120} />}
      {value?.on && sheet && theirs && (
        <>
          <Row even align="start">
            <Field label="Target column">
              <ColumnSelect
                columns={theirs}
                types={['number']}
                value={value.column}
                onChange={(column) => choose({ ...value, column })}
              />
            </Field>
            {period}
            <Field label="Period column">
              <ColumnSelect
                columns={theirs}
                types={TIME_TYPES}
                value={value.dateColumn}
                onChange={(dateColumn) => choose({ ...value, dateColumn })}
                none={{
                  label: `None: every ${per}`,
                  onChoose: () => choose({ ...value, dateColumn: undefined }),
                }}
              />
            </Field>
          </Row>
          <MatchFields
            own={columns}
            theirs={theirs}
            sourceName={sheet.name}
            pairs={value.on}
            fewest={0}
            onChange={(on) => choose({ ...value, on })}
          />
        </>
      )}
      {fault && <Notice tone="warning">{fault}</Notice>}
    </>
  );
}
