import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { movePoint } from '../../model/decimal.ts';
import type { NumberFormat } from '../../model/column.ts';
import type { Measure } from '../../model/query.ts';
import { Button } from '../../ui/Button.tsx';
import { Field, FieldGroup } from '../../ui/Field.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { NumberInput } from './NumberInput.tsx';
import { Select } from '../../ui/Select.tsx';
import { Row, Stack } from '../../ui/Stack.tsx';
import type { ConfigPatch, EditorProps } from '../contract.ts';
import { columnRoles } from '../starter/column-roles.ts';
import { MAX_MEASURES } from '../questions/grouping.ts';
import { COUNT, describeMeasure, haveSameUnit } from '../questions/measure.ts';
import { ColumnSelect } from './ColumnSelect.tsx';
import styles from './controls.module.css';
import { FilterBuilder } from './FilterBuilder.tsx';
import { measurableColumns, measureOptions, withMeasureOp } from './measure-choices.ts';

interface Context extends Pick<EditorProps, 'columns' | 'calendar' | 'loadValues'> {
  /** Also offers measures that give a date or text. */
  anyType?: boolean;
}

interface MeasureInputProps extends Context {
  measure: Measure;
  onChange: (measure: Measure) => void;
}

function MeasureInput({
  measure,
  onChange,
  columns,
  calendar,
  loadValues,
  anyType,
}: MeasureInputProps): ReactNode {
  const fitting = measurableColumns(measure.op, columns, !anyType);
  return (
    <Stack gap={2} className={styles.grow}>
      <Row even>
        <Select
          aria-label="Calculation"
          value={measure.op}
          options={measureOptions(columns, !anyType)}
          onChange={(op) => onChange(withMeasureOp(measure, op, columns, !anyType) ?? measure)}
        />
        {'column' in measure && (
          <ColumnSelect
            aria-label="Measured column"
            columns={columns}
            types={fitting.map(({ type }) => type)}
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
              onChoose: () => onChange({ op: 'latest', column: measure.column }),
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

interface Formatted {
  format?: NumberFormat;
}

/** A format that was chosen for dollars is not carried over to units. */
function formatAfter({ format }: Formatted, old = COUNT, next = COUNT): ConfigPatch<Formatted> {
  return format && !haveSameUnit(old, next) ? { format: null } : {};
}

export function MeasureField({
  config,
  onChange,
  ...context
}: EditorProps<{ measure: Measure } & Formatted> & Context): ReactNode {
  return (
    <FieldGroup label="Measure">
      <MeasureInput
        {...context}
        measure={config.measure}
        onChange={(measure) =>
          onChange({ measure, ...formatAfter(config, config.measure, measure) })
        }
      />
    </FieldGroup>
  );
}

export function MeasuresField({
  config,
  onChange,
  single,
  ...context
}: EditorProps<{ measures: Measure[] } & Formatted> & Context & { single?: boolean }): ReactNode {
  const { measures } = config;
  const shown = single ? measures.slice(0, 1) : measures;
  const change = (next: Measure[]): void =>
    onChange({ measures: next, ...formatAfter(config, measures[0], next[0]) });

  function add(): void {
    const used = measures.map((measure) => describeMeasure(measure, context.columns));
    const unused = columnRoles(context.columns, []).measures.find(
      (measure) => !used.includes(describeMeasure(measure, context.columns)),
    );
    change([...measures, unused ?? COUNT]);
  }

  return (
    <FieldGroup label={shown.length > 1 ? 'Measures' : 'Measure'}>
      {shown.map((measure, index) => (
        <Row key={index} gap={1} align="flex-start">
          <MeasureInput
            {...context}
            measure={measure}
            onChange={(next) => change(measures.with(index, next))}
          />
          {shown.length > 1 && (
            <IconButton
              icon={X}
              label="Remove measure"
              onClick={() => change(measures.toSpliced(index, 1))}
            />
          )}
        </Row>
      ))}
      {!single && measures.length < MAX_MEASURES && (
        <Button variant="ghost" size="sm" icon={Plus} className={styles.start} onClick={add}>
          Add measure
        </Button>
      )}
    </FieldGroup>
  );
}
