import { dequal } from 'dequal';
import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import type { Calendar } from '../../model/calendar.ts';
import { isTemporal } from '../../model/column.ts';
import { checkFormula } from '../../model/formula/check.ts';
import { toDisplayFormula } from '../../model/formula/references.ts';
import type { Metric } from '../../model/metric.ts';
import { presentPeriod } from '../../model/quotas.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Field, FieldGroup } from '../../ui/Field.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Row, Stack } from '../../ui/Stack.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { useSubmission } from '../../ui/use-submission.ts';
import { ColumnSelect, TIME_TYPES } from '../../widgets/controls/ColumnSelect.tsx';
import { DateRangePicker } from '../../widgets/controls/DateRangePicker.tsx';
import { FilterBuilder } from '../../widgets/controls/FilterBuilder.tsx';
import { FormatField } from '../../widgets/controls/FormatField.tsx';
import { MeasureInput } from '../../widgets/controls/MeasureInput.tsx';
import { DirectionField } from '../../widgets/controls/TargetFields.tsx';
import { MetricResolver, rangesOf } from '../../widgets/metrics/resolve.ts';
import { COUNT, measureDisplay, stylesFor } from '../../widgets/questions/measure.ts';
import { columnRoles } from '../../widgets/starter/column-roles.ts';
import { FormulaInput } from '../datasets/columns/FormulaInput.tsx';
import { caughtUp } from '../datasets/dataset-actions.ts';
import { listedColumnsAtom, listedMetricsAtom } from '../datasets/listed.ts';
import { valueLoader } from '../datasets/value-loader.ts';
import { calendarAtom } from '../state/atoms.ts';
import { client } from '../state/client.ts';
import { columnsAtom } from '../state/live-datasets.ts';
import { asFormulaInputs } from './describe.ts';
import { finishedTarget, TargetFields, type TargetDraft } from './TargetFields.tsx';

const FORMULA_HINT = 'Name metrics in brackets, as in [Won] / ([Won] + [Lost]).';
const FIELDS = [
  'name',
  'measure',
  'filter',
  'dateColumn',
  'range',
  'format',
  'direction',
  'target',
] as const;

type Draft = Partial<Omit<Metric, 'target'>> & { target?: TargetDraft };

interface MetricDialogProps {
  datasetId: string;
  /** What it opens with. With an id, it changes that metric. */
  draft: Partial<Metric>;
  description?: string;
  onSaved?: (id: string) => void;
  onClose: () => void;
}

export function MetricDialog({
  datasetId,
  draft: given,
  description,
  onSaved,
  onClose,
}: MetricDialogProps): ReactNode {
  const calendar = useAtomValue(calendarAtom);
  const listed = useAtomValue(listedColumnsAtom(datasetId));
  const columns = useAtomValue(columnsAtom(datasetId)) ?? listed ?? [];
  const metrics = useAtomValue(listedMetricsAtom(datasetId));
  const others = metrics.filter(({ id }) => id !== given.id);
  const inputs = asFormulaInputs(others, columns);

  const [opened] = useState(given);
  const [draft, setDraft] = useState<Draft>(given);
  const [formula, setFormula] = useState(() =>
    given.measure?.op === 'formula' ? toDisplayFormula(given.measure.formula, inputs) : '',
  );
  const [wasSubmitted, setWasSubmitted] = useState(false);
  const { isBusy, error, submit, cancel } = useSubmission();
  const change = (patch: Draft): void => setDraft((before) => ({ ...before, ...patch }));

  const chosen = draft.measure ?? columnRoles(columns, []).measures[0] ?? COUNT;
  const checked =
    chosen.op === 'formula' ? checkFormula(formula, inputs, undefined, 'metric') : undefined;
  const measure = checked?.ok ? { op: 'formula' as const, formula: checked.stored } : chosen;
  const resolved = new MetricResolver(others, columns).resolve(measure);
  const display = measureDisplay(resolved, columns);
  const isNumber = display.type === 'number';
  const context = { columns, calendar, loadValues: valueLoader(datasetId) };
  const hasDates = columns.some(({ type }) => isTemporal(type));
  const needsRange = hasDates && rangesOf([resolved]).length === 0;
  const name = draft.name?.trim() ?? '';
  const target = isNumber && draft.target ? finishedTarget(draft.target) : undefined;
  const isTargetUnfinished = isNumber && draft.target && !target;
  const isNoNumber = checked?.ok && checked.type !== 'number';

  function save(): void {
    setWasSubmitted(true);
    if (!name || checked?.ok === false || isNoNumber || isTargetUnfinished) return;
    const whole = { ...draft, name, measure, target };
    // Only what was changed here, so that someone else's change to another field stands.
    const changed = FIELDS.filter((key) => !opened.id || !dequal(whole[key], opened[key]));
    const metric = {
      id: opened.id,
      ...Object.fromEntries(changed.map((key) => [key, whole[key] ?? null])),
    };
    submit(async (signal) => {
      const { id } = await client.request(
        'save_metric',
        { dataset: datasetId, metric },
        { signal },
      );
      await caughtUp(datasetId);
      onSaved?.(id);
    }, onClose);
  }

  function close(): void {
    cancel('Save metric');
    onClose();
  }

  const footer = (
    <>
      <Button onClick={close}>Cancel</Button>
      <Button type="submit" variant="primary" busy={isBusy}>
        Save metric
      </Button>
    </>
  );
  return (
    <Dialog
      sticky
      title={opened.id ? 'Edit metric' : 'New metric'}
      description={opened.id ? 'Every widget that shows it changes with it.' : description}
      footer={footer}
      onSubmit={save}
      onClose={close}
    >
      <Stack>
        <Field label="Name" error={wasSubmitted && !name && 'Give the metric a name.'}>
          <TextInput
            autoComplete="off"
            value={draft.name ?? ''}
            onChange={(event) => change({ name: event.target.value })}
          />
        </Field>
        <FieldGroup label="Measure">
          <MeasureInput
            {...context}
            anyType
            offersFormula
            metrics={others}
            measure={chosen}
            onChange={(next) => change({ measure: next })}
          />
        </FieldGroup>
        {checked && (
          <FormulaInput
            value={formula}
            columns={inputs}
            self={undefined}
            hint={FORMULA_HINT}
            problem={!checked.ok && (formula.trim() || wasSubmitted) ? checked.problem : undefined}
            onChange={setFormula}
          />
        )}
        {isNoNumber && <Notice tone="error">A metric’s formula must give a number.</Notice>}
        <FieldGroup label="Only rows where">
          <FilterBuilder
            {...context}
            timeZone={calendar.timeZone}
            value={draft.filter}
            onChange={(filter) => change({ filter })}
          />
        </FieldGroup>
        {(draft.dateColumn ?? hasDates) && (
          <Row even align="start">
            <Field label="Date column">
              <ColumnSelect
                columns={columns}
                types={TIME_TYPES}
                value={draft.dateColumn}
                onChange={(dateColumn) => change({ dateColumn })}
                none={{ label: 'Automatic', onChoose: () => change({ dateColumn: undefined }) }}
              />
            </Field>
            <FieldGroup label="Date range">
              <DateRangePicker
                value={draft.range}
                noneLabel="Same as the board"
                timeZone={calendar.timeZone}
                onChange={(range) => change({ range })}
              />
            </FieldGroup>
          </Row>
        )}
        {isNumber && (
          <>
            <FormatField
              value={draft.format}
              natural={display.format}
              allowed={stylesFor(resolved)}
              onChange={(format) => change({ format: format ?? undefined })}
            />
            <DirectionField config={{ direction: draft.direction ?? 'higher' }} onChange={change} />
            <TargetFields
              datasetId={datasetId}
              columns={columns}
              display={measureDisplay(resolved, columns, draft.format)}
              value={draft.target}
              onChange={(next) =>
                setDraft((before) => ({
                  ...before,
                  target: next,
                  range: needsRange ? rangeFor(next, before, calendar) : before.range,
                }))
              }
            />
          </>
        )}
        {wasSubmitted && isTargetUnfinished && (
          <Notice tone="error">Finish the target, or choose to have none.</Notice>
        )}
        {error && <Notice tone="error">{error}</Notice>}
      </Stack>
    </Dialog>
  );
}

/** A target by month is most often read for this month, so the range goes with its period. */
function rangeFor(
  target: TargetDraft | undefined,
  draft: Draft,
  calendar: Calendar,
): Draft['range'] {
  const old = draft.target && presentPeriod(draft.target.per, calendar);
  return target && dequal(draft.range, old) ? presentPeriod(target.per, calendar) : draft.range;
}
