import type { ReactNode } from 'react';
import { isAdditive } from '../../model/measure.ts';
import { Field, FieldGroup } from '../../ui/Field.tsx';
import { Select } from '../../ui/Select.tsx';
import type { EditorProps } from '../contract.ts';
import { CATEGORY_TYPES, ColumnSelect } from '../controls/ColumnSelect.tsx';
import { MeasureField } from '../controls/MeasureField.tsx';
import { MeasureFormat } from '../controls/MeasureFormat.tsx';
import { RowSelectionSection } from '../controls/RowSelectionSection.tsx';
import { Section } from '../controls/Section.tsx';
import { useColumnValues } from '../controls/use-column-values.ts';
import { ValuesPicker } from '../controls/ValuesPicker.tsx';
import { findColumn } from '../labels/columns.ts';
import type { FunnelConfig } from './spec.ts';
import { LIKE_AN_EXIT } from './stages.ts';

const COUNTING = [
  { value: 'own', label: 'Its own stage only' },
  { value: 'passed', label: 'Its stage and all before it' },
] as const;

export function Editor(props: EditorProps<FunnelConfig>): ReactNode {
  const { config, columns, onChange } = props;
  return (
    <>
      <Section title="Data">
        <MeasureField {...props} />
        <Field
          label="Stages"
          hint="“Order and colours…”, in the widget’s menu, puts them in order."
        >
          <ColumnSelect
            columns={columns}
            types={CATEGORY_TYPES}
            value={config.groupBy}
            onChange={(groupBy) => onChange({ groupBy, exits: null })}
          />
        </Field>
        {isAdditive(config.measure) && (
          <Field
            label="A row counts in"
            hint="A deal that is listed once, at its present stage, has passed the earlier ones."
          >
            <Select
              value={config.passed ? 'passed' : 'own'}
              options={COUNTING}
              onChange={(it) => onChange({ passed: it === 'passed' })}
            />
          </Field>
        )}
        {config.groupBy && <ExitsField {...props} column={config.groupBy} />}
      </Section>
      <RowSelectionSection {...props} />
      <Section title="Display">
        <MeasureFormat {...props} measure={config.measure} />
      </Section>
    </>
  );
}

function ExitsField({
  config,
  columns,
  calendar,
  loadValues,
  onChange,
  column,
}: EditorProps<FunnelConfig> & { column: string }): ReactNode {
  const known = useColumnValues(loadValues, column, '');
  return (
    <FieldGroup label="Ways out, not stages">
      <ValuesPicker
        column={findColumn(columns, column)}
        values={config.exits ?? known.filter((value) => LIKE_AN_EXIT.test(String(value)))}
        timeZone={calendar.timeZone}
        loadValues={loadValues}
        onChange={(exits) => onChange({ exits })}
      />
    </FieldGroup>
  );
}
