import { dequal } from 'dequal';
import type { ReactNode } from 'react';
import { isTemporal } from '../../model/column.ts';
import { Field, FieldGroup } from '../../ui/Field.tsx';
import type { EditorProps } from '../contract.ts';
import { columnName } from '../labels/columns.ts';
import { describeRange } from '../labels/describe-filter.ts';
import { dateColumnOf, type RowSelection } from '../questions/row-selection.ts';
import { ColumnSelect, TIME_TYPES } from './ColumnSelect.tsx';
import { DateRangePicker } from './DateRangePicker.tsx';
import { FilterBuilder } from './FilterBuilder.tsx';
import { Section } from './Section.tsx';

/** Which rows a widget is made from: its date range and its filter. */
export function RowSelectionSection({
  config,
  columns,
  calendar: { timeZone },
  loadValues,
  onChange,
  inherited = {},
}: EditorProps<RowSelection>): ReactNode {
  const dateColumn = dateColumnOf(config, columns);
  const hasChoiceOfDates = columns.some(({ id, type }) => isTemporal(type) && id !== dateColumn);
  const needsRepair =
    dateColumn !== undefined &&
    !columns.some(({ id, type }) => id === dateColumn && isTemporal(type));
  return (
    <Section title="Filter">
      {dateColumn && (
        <FieldGroup label="Date range">
          <DateRangePicker
            value={dequal(config.range, inherited.range) ? undefined : config.range}
            noneLabel={
              inherited.range
                ? `${describeRange(inherited.range, timeZone)}, as the metric`
                : 'Same as the board'
            }
            timeZone={timeZone}
            onChange={(range) => onChange({ range: range ?? null })}
          />
        </FieldGroup>
      )}
      {(hasChoiceOfDates || needsRepair) && (
        <Field label="Date column">
          <ColumnSelect
            columns={columns}
            types={TIME_TYPES}
            value={config.dateColumn === inherited.dateColumn ? undefined : config.dateColumn}
            onChange={(id) => onChange({ dateColumn: id })}
            none={{
              label: inherited.dateColumn
                ? `${columnName(columns, inherited.dateColumn)}, as the metric`
                : 'Automatic',
              onChoose: () => onChange({ dateColumn: null }),
            }}
          />
        </Field>
      )}
      <FilterBuilder
        columns={columns}
        timeZone={timeZone}
        loadValues={loadValues}
        value={config.filter}
        onChange={(filter) => onChange({ filter: filter ?? null })}
      />
    </Section>
  );
}
