import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Column } from '../../model/column.ts';
import { Button } from '../../ui/Button.tsx';
import { Checkbox } from '../../ui/Checkbox.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { Select } from '../../ui/Select.tsx';
import type { EditorProps } from '../contract.ts';
import { CellInput } from '../controls/CellInput.tsx';
import { ColumnSelect } from '../controls/ColumnSelect.tsx';
import styles from '../controls/controls.module.css';
import { findColumn } from '../labels/columns.ts';
import { describeOperator } from '../labels/describe-filter.ts';
import { describeMeasure, measureDisplay } from '../questions/measure.ts';
import { measureField, type Highlight } from './highlight.ts';
import { shownColumns, type TableConfig } from './spec.ts';

const STATUSES = [
  { value: 'good', label: 'Good (green)' },
  { value: 'warning', label: 'Warning (amber)' },
  { value: 'bad', label: 'Bad (red)' },
] as const;

function operatorsFor({ type }: Column): [Highlight['op'], ...Highlight['op'][]] {
  if (type === 'text') return ['is', 'is-not', 'contains'];
  return type === 'boolean' ? ['is'] : ['gte', 'gt', 'lte', 'lt', 'is'];
}

/** What the table shows, each described as a column: its own columns, or its measures. */
function fieldsOf({ config, columns }: EditorProps<TableConfig>): Column[] {
  if (!config.groupBy) return shownColumns(config, columns);
  const byField = new Map(config.measures.map((measure) => [measureField(measure), measure]));
  return [...byField].map(([id, measure]) => ({
    id,
    name: describeMeasure(measure, columns),
    ...measureDisplay(measure, columns),
  }));
}

function newRule(field: Column): Highlight {
  return { field: field.id, op: operatorsFor(field)[0], status: 'good' };
}

export function HighlightFields(props: EditorProps<TableConfig>): ReactNode {
  const {
    config: { highlights, groupBy },
    calendar,
    loadValues,
    onChange,
  } = props;
  const fields = fieldsOf(props);
  const first = fields.find(({ type }) => type === 'number') ?? fields[0];

  function ruleRow(rule: Highlight, index: number): ReactNode {
    const field = findColumn([...fields, ...props.columns], rule.field);
    const isUnshown = !groupBy && !fields.includes(field) && props.columns.includes(field);
    const change = (next: Highlight): void =>
      onChange({ highlights: highlights.with(index, next) });
    return (
      <div key={index} className={styles.card} role="group" aria-label={`Colour rule ${index + 1}`}>
        <div className={styles.flow}>
          <ColumnSelect
            aria-label="Column"
            columns={
              isUnshown
                ? [...fields, { ...field, name: `${field.name} (not shown, so not coloured)` }]
                : fields
            }
            value={rule.field}
            onChange={(id) =>
              change({
                ...newRule(findColumn(fields, id)),
                status: rule.status,
                wholeRow: rule.wholeRow,
              })
            }
          />
          <Select
            aria-label="Operator"
            value={rule.op}
            options={operatorsFor(field).map((op) => ({
              value: op,
              label: describeOperator(op, field),
            }))}
            onChange={(op) => change({ ...rule, op })}
          />
          <CellInput
            column={field}
            value={rule.value ?? null}
            timeZone={calendar.timeZone}
            loadValues={groupBy ? undefined : loadValues}
            onChange={(value) => change({ ...rule, value })}
          />
          <Select
            aria-label="Colour"
            value={rule.status}
            options={STATUSES}
            onChange={(status) => change({ ...rule, status })}
          />
          <Checkbox
            label="Whole row"
            checked={rule.wholeRow ?? false}
            onChange={(wholeRow) => change({ ...rule, wholeRow })}
          />
        </div>
        <IconButton
          icon={X}
          size="sm"
          label="Remove rule"
          onClick={() => onChange({ highlights: highlights.toSpliced(index, 1) })}
        />
      </div>
    );
  }

  return (
    <>
      {highlights.map(ruleRow)}
      {first && (
        <Button
          variant="ghost"
          size="sm"
          icon={Plus}
          className={styles.start}
          onClick={() => onChange({ highlights: [...highlights, newRule(first)] })}
        >
          Add rule
        </Button>
      )}
    </>
  );
}
