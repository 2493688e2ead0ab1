import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import type { AlertRule } from '../../model/alert.ts';
import { isTemporal } from '../../model/column.ts';
import { formatDuration } from '../../model/format.ts';
import { Checkbox } from '../../ui/Checkbox.tsx';
import { Field, FieldGroup } from '../../ui/Field.tsx';
import { Folded } from '../../ui/Folded.tsx';
import { Select, type Option } from '../../ui/Select.tsx';
import { Row } from '../../ui/Stack.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { CATEGORY_TYPES, ColumnSelect, TIME_TYPES } from '../../widgets/controls/ColumnSelect.tsx';
import { DateRangePicker } from '../../widgets/controls/DateRangePicker.tsx';
import { FilterBuilder } from '../../widgets/controls/FilterBuilder.tsx';
import { MeasureInput } from '../../widgets/controls/MeasureInput.tsx';
import { NumberInput } from '../../widgets/controls/NumberInput.tsx';
import { MetricResolver } from '../../widgets/metrics/resolve.ts';
import { COUNT, measureDisplay } from '../../widgets/questions/measure.ts';
import { valueLoader } from '../datasets/value-loader.ts';
import { calendarAtom } from '../state/atoms.ts';
import type { Subject } from './describe.ts';

const WHENS: Option<AlertRule['when']>[] = [
  { value: 'limit', label: 'A value passes a limit' },
  { value: 'behind', label: 'A value falls behind pace' },
  { value: 'reached', label: 'A value reaches its goal' },
  { value: 'row', label: 'A row that meets a condition arrives' },
  { value: 'late', label: 'The data is late, or its source fails' },
];
const WAITS = [0, 60, 300, 900, 3600, 4 * 3600, 86_400];
const NIGHT = { from: '22:00', to: '07:00' };

interface RuleFieldsProps {
  datasetId: string;
  subject: Subject;
  rule: AlertRule;
  onChange: (patch: Partial<AlertRule>) => void;
}

/** The form keeps what was typed for another kind of condition, and the alert does not. */
export function withoutUnused(rule: AlertRule): AlertRule {
  const { when, quiet, for_seconds, celebrates, filter, range, dateColumn } = rule;
  if (when === 'late') return { when, quiet, for_seconds };
  if (when === 'row') return { when, quiet, celebrates, filter, range, dateColumn };
  if (when === 'limit')
    return { ...rule, goal: undefined, direction: undefined, workingDays: undefined };
  return {
    ...rule,
    above: undefined,
    below: undefined,
    goal: rule.groupBy ? undefined : rule.goal,
  };
}

export function ConditionFields({
  datasetId,
  subject,
  rule,
  onChange,
}: RuleFieldsProps): ReactNode {
  const calendar = useAtomValue(calendarAtom);
  const { columns, metrics } = subject;
  const { when, measure = COUNT } = rule;
  const context = { columns, calendar, loadValues: valueLoader(datasetId) };
  const resolved = new MetricResolver(metrics, columns).resolve(measure);
  const { format } = measureDisplay(resolved, columns, rule.format);
  const hasTarget = metrics.some(({ id, target }) => target && id === measure.id);
  const isOfValue = when !== 'row' && when !== 'late';

  const amount = (
    key: 'above' | 'below' | 'goal',
    label: string,
    placeholder?: string,
  ): ReactNode => (
    <Field label={label}>
      <NumberInput
        value={rule[key]}
        format={format}
        placeholder={placeholder}
        onChange={(value) => onChange({ [key]: value ?? undefined })}
      />
    </Field>
  );
  return (
    <>
      <Field label="When">
        <Select value={when} options={WHENS} onChange={(chosen) => onChange({ when: chosen })} />
      </Field>
      {isOfValue && (
        <>
          <FieldGroup label="Measure">
            <MeasureInput
              {...context}
              metrics={metrics}
              measure={measure}
              onChange={(next) => onChange({ measure: next, format: undefined })}
            />
          </FieldGroup>
          <Row even align="start">
            {when === 'limit' && amount('above', 'Above')}
            {when === 'limit' && amount('below', 'Below')}
            {when !== 'limit' &&
              !rule.groupBy &&
              amount('goal', 'Goal', hasTarget ? 'The metric’s target' : undefined)}
            <Field label="For each">
              <ColumnSelect
                columns={columns}
                types={CATEGORY_TYPES}
                value={rule.groupBy}
                onChange={(groupBy) => onChange({ groupBy })}
                none={{ label: 'As a whole', onChoose: () => onChange({ groupBy: undefined }) }}
              />
            </Field>
          </Row>
        </>
      )}
      {when !== 'late' && (
        <FieldGroup label="Only rows where">
          <FilterBuilder
            {...context}
            timeZone={calendar.timeZone}
            value={rule.filter}
            onChange={(filter) => onChange({ filter })}
          />
        </FieldGroup>
      )}
      {when !== 'late' && columns.some(({ type }) => isTemporal(type)) && (
        <Row even align="start">
          <FieldGroup label="Date range">
            <DateRangePicker
              value={rule.range}
              noneLabel={isOfValue && resolved.dates?.range ? 'The metric’s' : 'All time'}
              timeZone={calendar.timeZone}
              onChange={(range) => onChange({ range })}
            />
          </FieldGroup>
          <Field label="Date column">
            <ColumnSelect
              columns={columns}
              types={TIME_TYPES}
              value={rule.dateColumn}
              onChange={(dateColumn) => onChange({ dateColumn })}
              none={{ label: 'Automatic', onChoose: () => onChange({ dateColumn: undefined }) }}
            />
          </Field>
        </Row>
      )}
    </>
  );
}

export function TimingFields({ rule, onChange }: RuleFieldsProps): ReactNode {
  const { timeZone } = useAtomValue(calendarAtom);
  const { when, for_seconds: wait = 0, quiet } = rule;
  const waits = [...new Set([...WAITS, wait])].sort((a, b) => a - b);
  const time = (key: 'from' | 'to', label: string): ReactNode => (
    <Field label={label}>
      <TextInput
        type="time"
        required
        value={quiet![key]}
        onChange={({ target }) => onChange({ quiet: { ...quiet!, [key]: target.value } })}
      />
    </Field>
  );
  return (
    <Folded title="Waiting, quiet hours and more" startsOpen={wait > 0 || quiet !== undefined}>
      {when !== 'row' && (
        <Field label="Fire once it has held for">
          <Select
            value={String(wait)}
            options={waits.map((it) => ({
              value: String(it),
              label: it === 0 ? 'No time at all' : formatDuration(it),
            }))}
            onChange={(seconds) => onChange({ for_seconds: Number(seconds) || undefined })}
          />
        </Field>
      )}
      <Checkbox
        label="Quiet hours"
        checked={quiet !== undefined}
        onChange={(isOn) => onChange({ quiet: isOn ? NIGHT : undefined })}
      />
      {quiet && (
        <>
          <Row even>
            {time('from', 'From')}
            {time('to', 'To')}
          </Row>
          <p className="muted">In {timeZone}. What still holds when they end is sent then.</p>
        </>
      )}
      {when !== 'row' && when !== 'late' && (
        <Checkbox
          label="Say so when there is no data"
          checked={rule.tells_no_data ?? (when === 'limit' && rule.below !== undefined)}
          onChange={(tells_no_data) => onChange({ tells_no_data })}
        />
      )}
      {when !== 'late' && when !== 'behind' && (
        <Checkbox
          label="This is good news: the wall celebrates it"
          checked={rule.celebrates ?? when === 'reached'}
          onChange={(celebrates) => onChange({ celebrates })}
        />
      )}
    </Folded>
  );
}
