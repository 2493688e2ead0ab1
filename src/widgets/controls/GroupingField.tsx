import type { ReactNode } from 'react';
import { TIME_UNITS } from '../../model/calendar.ts';
import { isTemporal, type Column, type ColumnType } from '../../model/column.ts';
import { CYCLES } from '../../model/cycle.ts';
import { Field } from '../../ui/Field.tsx';
import { Select } from '../../ui/Select.tsx';
import { Row } from '../../ui/Stack.tsx';
import { Switch } from '../../ui/Switch.tsx';
import type { ConfigPatch, EditorProps } from '../contract.ts';
import { findColumn } from '../labels/columns.ts';
import { CYCLE_NAMES } from '../labels/format-cycle.ts';
import {
  BIN_WIDTHS,
  groupingOf,
  isDivided,
  type Grouped,
  type Ranked,
  type Step,
} from '../questions/grouping.ts';
import { CATEGORY_TYPES, ColumnSelect } from './ColumnSelect.tsx';
import { NumberInput } from './NumberInput.tsx';

const ORDERS = [
  { value: 'auto', label: 'Automatic' },
  { value: 'largest', label: 'Largest first' },
  { value: 'smallest', label: 'Smallest first' },
  { value: 'label', label: 'By name or order' },
] as const;

const STEPS: { value: Step; label: string }[] = [
  { value: 'auto', label: 'Automatic' },
  ...TIME_UNITS.map((value) => ({ value, label: `By ${value}` })),
  ...CYCLES.map((value) => ({ value, label: `By ${CYCLE_NAMES[value]}` })),
];
const WITHIN_A_DAY: Step[] = ['minute', 'hour', 'hour-of-day'];

const BINNING = [
  { value: 'none', label: 'Each value' },
  { value: 'bins', label: 'In bins' },
] as const;

interface DivisionFieldProps<Config> extends Pick<
  EditorProps<Config>,
  'config' | 'columns' | 'onChange'
> {
  label: string;
  /** The settings that hold its column, its step of time if it takes dates, and its bin. */
  keys: [column: keyof Config, unit: keyof Config | undefined, bin: keyof Config];
  noneLabel?: string;
}

/** A column to group by, and how to divide its times or numbers. */
export function DivisionField<Config>({
  config,
  columns,
  onChange,
  label,
  keys,
  noneLabel,
}: DivisionFieldProps<Config>): ReactNode {
  const [columnKey, unitKey, binKey] = keys;
  const id = config[columnKey] as Grouped['groupBy'];
  const bin = config[binKey] as Grouped['bin'];
  const column = findColumn(columns, id);
  const change = (patch: object): void => onChange(patch as ConfigPatch<Config>);
  // A width was chosen for one column's numbers.
  const choose = (next: string | null): void =>
    change({ [columnKey]: next, ...(bin && { [binKey]: null }) });
  const types: readonly ColumnType[] | undefined = unitKey ? undefined : CATEGORY_TYPES;
  return (
    <>
      <Row even>
        <Field label={label}>
          <ColumnSelect
            {...{ columns, types }}
            value={id}
            onChange={choose}
            none={noneLabel ? { label: noneLabel, onChoose: () => choose(null) } : undefined}
          />
        </Field>
        {unitKey && isTemporal(column.type) && (
          <Field label="Time step">
            <Select
              value={config[unitKey] as Step}
              options={STEPS.filter(
                ({ value }) => column.type === 'datetime' || !WITHIN_A_DAY.includes(value),
              )}
              onChange={(unit) => change({ [unitKey]: unit })}
            />
          </Field>
        )}
        {column.type === 'number' && (
          <Field label="Numbers">
            <Select
              value={bin ? 'bins' : 'none'}
              options={BINNING}
              onChange={(it) => change({ [binKey]: it === 'bins' ? 'auto' : null })}
            />
          </Field>
        )}
      </Row>
      {column.type === 'number' && bin && (
        <BinWidth column={column} bin={bin} onChange={(width) => change({ [binKey]: width })} />
      )}
    </>
  );
}

interface BinWidthProps {
  column: Column;
  bin: number | 'auto';
  onChange: (bin: number | 'auto') => void;
}

function BinWidth({ column, bin, onChange }: BinWidthProps): ReactNode {
  return (
    <Field label="Width of a bin">
      <NumberInput
        {...BIN_WIDTHS}
        placeholder="Automatic"
        format={column.format}
        value={bin === 'auto' ? null : bin}
        onChange={(width) => onChange(width ?? 'auto')}
      />
    </Field>
  );
}

export function GroupingField(props: EditorProps<Grouped> & { noneLabel?: string }): ReactNode {
  return <DivisionField {...props} label="Group by" keys={['groupBy', 'unit', 'bin']} />;
}

export function OrderFields({
  config,
  onChange,
  max,
}: EditorProps<Omit<Ranked, 'other'>> & { max: number }): ReactNode {
  return (
    <Row even>
      <Field label="Order">
        <Select value={config.order} options={ORDERS} onChange={(order) => onChange({ order })} />
      </Field>
      <Field label="Keep the top">
        <NumberInput
          integer
          min={1}
          max={max}
          placeholder="All"
          value={config.top ?? null}
          onChange={(top) => onChange({ top })}
        />
      </Field>
    </Row>
  );
}

/** Order and top N. Buckets keep their own order, so for those this shows nothing. */
export function RankFields(props: EditorProps<Grouped & Ranked>): ReactNode {
  const { config, columns, onChange } = props;
  if (!config.groupBy || isDivided(groupingOf(config.groupBy, config, columns))) return null;
  return (
    <>
      <OrderFields {...props} max={1000} />
      {config.top !== undefined && (
        <Switch
          label="Show the rest as “Other”"
          checked={config.other}
          onChange={(other) => onChange({ other })}
        />
      )}
    </>
  );
}

/** For widgets that always rank, and group by anything but time. */
export function TopGroupsField({
  max,
  ...props
}: EditorProps<Omit<Grouped, 'unit'> & { top: number }> & { max: number }): ReactNode {
  const { config, onChange } = props;
  return (
    <>
      <DivisionField {...props} label="Group by" keys={['groupBy', undefined, 'bin']} />
      <Field label="Keep the top">
        <NumberInput
          integer
          required
          min={1}
          max={max}
          value={Math.min(config.top, max)}
          onChange={(top) => top !== null && onChange({ top })}
        />
      </Field>
    </>
  );
}

export function SplitField({
  config,
  columns,
  onChange,
  label,
}: EditorProps<{ splitBy?: string }> & { label: string }): ReactNode {
  return (
    <Field label={label}>
      <ColumnSelect
        columns={columns}
        types={CATEGORY_TYPES}
        value={config.splitBy}
        onChange={(splitBy) => onChange({ splitBy })}
        none={{ label: 'Nothing', onChoose: () => onChange({ splitBy: null }) }}
      />
    </Field>
  );
}
