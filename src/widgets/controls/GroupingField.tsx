import type { ReactNode } from 'react';
import { TIME_UNITS } from '../../model/calendar.ts';
import { isTemporal } from '../../model/column.ts';
import { Field } from '../../ui/Field.tsx';
import { NumberInput } from './NumberInput.tsx';
import { Select } from '../../ui/Select.tsx';
import { Row } from '../../ui/Stack.tsx';
import { Switch } from '../../ui/Switch.tsx';
import type { EditorProps } from '../contract.ts';
import { findColumn } from '../labels/columns.ts';
import type { Grouped, Ranked } from '../questions/grouping.ts';
import { CATEGORY_TYPES, ColumnSelect } from './ColumnSelect.tsx';

const ORDERS = [
  { value: 'largest', label: 'Largest first' },
  { value: 'smallest', label: 'Smallest first' },
  { value: 'label', label: 'By name' },
] as const;

export function GroupingField({
  config,
  columns,
  onChange,
  noneLabel,
}: EditorProps<Grouped> & { noneLabel?: string }): ReactNode {
  const { type } = findColumn(columns, config.groupBy);
  const units = TIME_UNITS.filter(
    (unit) => type === 'datetime' || (unit !== 'minute' && unit !== 'hour'),
  );
  const options = [
    { value: 'auto' as const, label: 'Automatic' },
    ...units.map((unit) => ({ value: unit, label: `By ${unit}` })),
  ];
  return (
    <Row even>
      <Field label="Group by">
        <ColumnSelect
          columns={columns}
          value={config.groupBy}
          onChange={(groupBy) => onChange({ groupBy })}
          none={
            noneLabel
              ? { label: noneLabel, onChoose: () => onChange({ groupBy: null }) }
              : undefined
          }
        />
      </Field>
      {isTemporal(type) && (
        <Field label="Time step">
          <Select value={config.unit} options={options} onChange={(unit) => onChange({ unit })} />
        </Field>
      )}
    </Row>
  );
}

/** Order and top N. Time keeps its own order, so for dates this shows nothing. */
export function RankFields({
  config,
  columns,
  onChange,
}: EditorProps<Grouped & Ranked>): ReactNode {
  if (!config.groupBy || isTemporal(findColumn(columns, config.groupBy).type)) return null;
  return (
    <>
      <Row even>
        <Field label="Order">
          <Select value={config.order} options={ORDERS} onChange={(order) => onChange({ order })} />
        </Field>
        <Field label="Keep the top">
          <NumberInput
            integer
            min={1}
            max={1000}
            placeholder="All"
            value={config.top ?? null}
            onChange={(top) => onChange({ top })}
          />
        </Field>
      </Row>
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
  config,
  columns,
  onChange,
  max,
}: EditorProps<{ groupBy?: string; top: number }> & { max: number }): ReactNode {
  return (
    <Row even>
      <Field label="Group by">
        <ColumnSelect
          columns={columns}
          types={CATEGORY_TYPES}
          value={config.groupBy}
          onChange={(groupBy) => onChange({ groupBy })}
        />
      </Field>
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
    </Row>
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
