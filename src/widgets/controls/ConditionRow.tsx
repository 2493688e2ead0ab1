import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Column } from '../../model/column.ts';
import type { Condition } from '../../model/filter.ts';
import { IconButton } from '../../ui/IconButton.tsx';
import { Select } from '../../ui/Select.tsx';
import type { LoadValues } from '../contract.ts';
import { findColumn } from '../labels/columns.ts';
import { describeOperator } from '../labels/describe-filter.ts';
import { CellInput } from './CellInput.tsx';
import { ColumnSelect } from './ColumnSelect.tsx';
import { OPERATORS_BY_TYPE, withColumn, withOperator } from './conditions.ts';
import styles from './controls.module.css';
import { DateRangePicker } from './DateRangePicker.tsx';
import { PlacesPicker } from './PlacesPicker.tsx';
import { ValuesPicker } from './ValuesPicker.tsx';

export interface FilterContext {
  columns: readonly Column[];
  timeZone: string;
  loadValues?: LoadValues;
}

interface ConditionRowProps extends FilterContext {
  condition: Condition;
  onChange: (condition: Condition) => void;
  onRemove: () => void;
}

export function ConditionRow({
  condition,
  onChange,
  onRemove,
  columns,
  ...context
}: ConditionRowProps): ReactNode {
  const column = findColumn(columns, condition.column);
  const operators = [...new Set([...OPERATORS_BY_TYPE[column.type], condition.op])];
  return (
    <div className={styles.card} role="group" aria-label={`Condition on ${column.name}`}>
      <div className={styles.flow}>
        <ColumnSelect
          aria-label="Column"
          columns={columns}
          value={condition.column}
          onChange={(id) => onChange(withColumn(condition, findColumn(columns, id), columns))}
        />
        <Select
          aria-label="Operator"
          value={condition.op}
          options={operators.map((op) => ({ value: op, label: describeOperator(op, column) }))}
          onChange={(op) => onChange(withOperator(condition, op))}
        />
        {'value' in condition && (
          <CellInput
            {...context}
            column={column}
            value={condition.value}
            onChange={(value) => onChange({ ...condition, value })}
          />
        )}
        {'values' in condition && (
          <ValuesPicker
            {...context}
            column={column}
            values={condition.values}
            onChange={(values) => onChange({ ...condition, values })}
          />
        )}
        {'cycle' in condition && (
          <PlacesPicker {...condition} onChange={(places) => onChange({ ...condition, places })} />
        )}
        {'range' in condition && (
          <DateRangePicker
            value={condition.range}
            noneLabel={null}
            timeZone={context.timeZone}
            onChange={(range) => range && onChange({ ...condition, range })}
          />
        )}
      </div>
      <IconButton icon={X} size="sm" label="Remove condition" onClick={onRemove} />
    </div>
  );
}
