import type { ReactNode } from 'react';
import { movePoint } from '../../model/decimal.ts';
import type { Measure } from '../../model/query.ts';
import { Field, FieldGroup } from '../../ui/Field.tsx';
import { Select, type Option } from '../../ui/Select.tsx';
import { Row, Stack } from '../../ui/Stack.tsx';
import type { EditorProps } from '../contract.ts';
import { MetricResolver } from '../metrics/resolve.ts';
import { measureDisplay } from '../questions/measure.ts';
import { ColumnSelect } from './ColumnSelect.tsx';
import { FilterBuilder } from './FilterBuilder.tsx';
import {
  measurableColumns,
  measureOptions,
  withMeasureOp,
  type Calculation,
} from './measure-choices.ts';
import { NumberInput } from './NumberInput.tsx';

export interface MeasureContext extends Pick<
  EditorProps,
  'columns' | 'calendar' | 'loadValues' | 'metrics'
> {
  /** Also offers measures that give a date or text. */
  anyType?: boolean;
}

interface MeasureInputProps extends MeasureContext {
  /** As it is stored. */
  measure: Measure;
  /** Offers a formula over metrics, whose text the caller must ask for. */
  offersFormula?: boolean;
  onChange: (measure: Measure) => void;
}

/** A calculation with all that it needs, or a metric. */
export function MeasureInput({
  measure,
  onChange,
  columns,
  calendar,
  loadValues,
  anyType,
  metrics = [],
  offersFormula,
}: MeasureInputProps): ReactNode {
  const isNumber = (id: string): boolean =>
    measureDisplay(new MetricResolver(metrics, columns).resolve({ op: 'metric', id }), columns)
      .type === 'number';
  const group = metrics.length > 0 ? 'Calculations' : undefined;
  const options: Option[] = [
    ...metrics.map(({ id, name }) => ({
      value: id,
      label: name,
      group: 'Metrics',
      disabled: !anyType && !isNumber(id),
    })),
    ...measureOptions(columns, !anyType).map((option) => ({ ...option, group })),
    ...(offersFormula || measure.op === 'formula'
      ? [{ value: 'formula', label: 'Formula over metrics', group, disabled: metrics.length === 0 }]
      : []),
  ];

  function chosen(choice: string): Measure {
    if (metrics.some(({ id }) => id === choice)) return { op: 'metric', id: choice };
    if (choice === 'formula') return { op: choice, formula: '' };
    return withMeasureOp(measure, choice as Calculation, columns, !anyType) ?? measure;
  }

  return (
    <Stack gap={2}>
      <Row even>
        <Select
          aria-label="Calculation"
          value={measure.op === 'metric' ? measure.id : measure.op}
          options={options}
          placeholder="Missing metric"
          onChange={(choice) =>
            onChange({ ...chosen(choice), ...(measure.filter && { filter: measure.filter }) })
          }
        />
        {'column' in measure && (
          <ColumnSelect
            aria-label="Measured column"
            columns={columns}
            types={measurableColumns(measure.op, columns, !anyType).map(({ type }) => type)}
            value={measure.column}
            onChange={(column) => onChange({ ...measure, column })}
          />
        )}
      </Row>
      {measure.op === 'percentile' && (
        <Field label="Percentile">
          <NumberInput
            required
            format={{ style: 'percent' }}
            min={0}
            max={1}
            value={movePoint(measure.percent, -2)}
            onChange={(it) => it !== null && onChange({ ...measure, percent: movePoint(it, 2) })}
          />
        </Field>
      )}
      {measure.op === 'ratio' && (
        <Field label="Divided by the sum of">
          <ColumnSelect
            columns={columns}
            types={['number']}
            value={measure.per}
            onChange={(per) => onChange({ ...measure, per })}
          />
        </Field>
      )}
      {measure.op === 'latest' && (
        <Field label="Latest by">
          <ColumnSelect
            columns={columns}
            types={['date', 'datetime', 'number']}
            value={measure.by}
            onChange={(by) => onChange({ ...measure, by })}
            none={{
              label: 'Order of arrival',
              onChoose: () => onChange({ ...measure, by: undefined }),
            }}
          />
        </Field>
      )}
      {measure.op === 'share' && (
        <FieldGroup label="Rows that count towards the share">
          <FilterBuilder
            columns={columns}
            timeZone={calendar.timeZone}
            loadValues={loadValues}
            value={measure.where}
            onChange={(where = { all: [] }) => onChange({ ...measure, where })}
          />
        </FieldGroup>
      )}
    </Stack>
  );
}
