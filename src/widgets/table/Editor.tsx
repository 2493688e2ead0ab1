import type { ReactNode } from 'react';
import { Checkbox } from '../../ui/Checkbox.tsx';
import { Field, FieldGroup } from '../../ui/Field.tsx';
import { Select } from '../../ui/Select.tsx';
import { Row } from '../../ui/Stack.tsx';
import { Switch } from '../../ui/Switch.tsx';
import type { EditorProps } from '../contract.ts';
import { ColumnSelect } from '../controls/ColumnSelect.tsx';
import { ComparisonField } from '../controls/ComparisonField.tsx';
import styles from '../controls/controls.module.css';
import { GroupingField, RankFields } from '../controls/GroupingField.tsx';
import { MeasuresField } from '../controls/MeasureField.tsx';
import { TargetSection } from '../controls/MetricTargetFields.tsx';
import { NumberInput } from '../controls/NumberInput.tsx';
import { Section } from '../controls/Section.tsx';
import { RowSelectionSection } from '../controls/RowSelectionSection.tsx';
import { groupingOf, isComparable, isDivided } from '../questions/grouping.ts';
import { dateColumnOf } from '../questions/row-selection.ts';
import { HighlightFields } from './HighlightFields.tsx';
import { shownColumns, type TableConfig } from './spec.ts';

const DIRECTIONS = [
  { value: 'ascending', label: 'Ascending' },
  { value: 'descending', label: 'Descending' },
] as const;

export function Editor(props: EditorProps<TableConfig>): ReactNode {
  const { config, onChange } = props;
  const grouping = groupingOf(config.groupBy ?? '', config, props.columns);
  return (
    <>
      <Section title="Data">
        <GroupingField {...props} noneLabel="Nothing: list the rows" />
        {config.groupBy ? (
          <>
            <MeasuresField {...props} anyType />
            <RankFields {...props} />
            {dateColumnOf(config, props.columns) && isComparable(grouping) && (
              <ComparisonField {...props} />
            )}
            <Switch
              label="Totals"
              checked={config.totals}
              onChange={(totals) => onChange({ totals })}
            />
          </>
        ) : (
          <>
            <ColumnChoices {...props} />
            <SortField {...props} />
            <Field label="Keep the top">
              <NumberInput
                integer
                min={1}
                max={1000}
                placeholder="All rows"
                value={config.topRows}
                onChange={(topRows) => onChange({ topRows })}
              />
            </Field>
          </>
        )}
      </Section>
      {config.groupBy && (
        <TargetSection
          {...props}
          measures={config.measures}
          offers={[...(isDivided(grouping) ? [] : ['rankBy' as const]), 'figures', 'workingDays']}
        />
      )}
      <RowSelectionSection {...props} />
      <Section title="Conditional colours">
        <HighlightFields {...props} />
      </Section>
    </>
  );
}

function ColumnChoices({ config, columns, onChange }: EditorProps<TableConfig>): ReactNode {
  const shown = shownColumns(config, columns);
  const ids = shown.map(({ id }) => id);
  return (
    <FieldGroup label="Columns" hint="They appear in the order you tick them.">
      <div className={styles.choices}>
        {[...new Set([...columns, ...shown])].map(({ id, name }) => (
          <Checkbox
            key={id}
            label={<span className="truncate">{name}</span>}
            checked={ids.includes(id)}
            onChange={(checked) =>
              onChange({ columns: checked ? [...ids, id] : ids.filter((it) => it !== id) })
            }
          />
        ))}
      </div>
    </FieldGroup>
  );
}

function SortField({ config: { sort }, columns, onChange }: EditorProps<TableConfig>): ReactNode {
  const byAlphabet = columns.some(
    ({ id, type, values }) => id === sort?.column && type === 'text' && !values,
  );
  return (
    <Row even align="start">
      <Field
        label="Sort by"
        hint={
          byAlphabet &&
          'By the alphabet, until “Order and colours…” in the widget’s menu says otherwise.'
        }
      >
        <ColumnSelect
          columns={columns}
          value={sort?.column}
          onChange={(column) =>
            onChange({ sort: { column, descending: sort?.descending ?? true } })
          }
          none={{ label: 'Order of arrival', onChoose: () => onChange({ sort: null }) }}
        />
      </Field>
      {sort && (
        <Field label="Direction">
          <Select
            value={sort.descending ? 'descending' : 'ascending'}
            options={DIRECTIONS}
            onChange={(it) => onChange({ sort: { ...sort, descending: it === 'descending' } })}
          />
        </Field>
      )}
    </Row>
  );
}
