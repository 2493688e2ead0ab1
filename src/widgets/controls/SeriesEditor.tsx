import type { ReactNode } from 'react';
import { isTemporal } from '../../model/column.ts';
import { isAdditive } from '../../model/measure.ts';
import { Field } from '../../ui/Field.tsx';
import { Select } from '../../ui/Select.tsx';
import { Switch } from '../../ui/Switch.tsx';
import type { EditorProps } from '../contract.ts';
import { findColumn } from '../labels/columns.ts';
import { COUNT } from '../questions/measure.ts';
import { chartedMeasures, hasOneOutline, type SeriesConfig } from '../questions/series-spec.ts';
import { ComparisonField } from './ComparisonField.tsx';
import { GroupingField, SplitField } from './GroupingField.tsx';
import { MeasuresField } from './MeasureField.tsx';
import { MeasureFormat } from './MeasureFormat.tsx';
import { Section } from './Section.tsx';
import { RowSelectionSection } from './RowSelectionSection.tsx';
import { GoalFields } from './TargetFields.tsx';

const GAPS = [
  { value: 'gap', label: 'Leave a gap' },
  { value: 'zero', label: 'Count as zero' },
  { value: 'connect', label: 'Draw across' },
] as const;

interface SeriesEditorProps extends EditorProps<SeriesConfig> {
  /** Below the grouping. */
  ranking?: ReactNode;
  /** The kind's own display settings. */
  children: ReactNode;
}

function comparisonObstacle(config: SeriesConfig): string | undefined {
  if ((config.dateColumn ?? config.groupBy) !== config.groupBy) {
    return 'The comparison shows only when the date column is the one along the axis.';
  }
  return hasOneOutline(config)
    ? undefined
    : 'The comparison shows only for one measure, on its own or split into a stack.';
}

/** The settings that line, area and bar charts share. */
export function SeriesEditor({ ranking, children, ...props }: SeriesEditorProps): ReactNode {
  const { config, onChange } = props;
  const measures = chartedMeasures(config);
  const [measure = COUNT] = measures;
  const isOverTime = isTemporal(findColumn(props.columns, config.groupBy).type);
  const additive = measures.every(isAdditive);
  return (
    <>
      <Section title="Data">
        <MeasuresField {...props} single={config.splitBy !== undefined} />
        <GroupingField {...props} />
        {ranking}
        <SplitField {...props} label="Split into series by" />
      </Section>
      <RowSelectionSection {...props} />
      <Section title="Display">
        {children}
        {additive && (config.splitBy !== undefined || measures.length > 1) && (
          <Switch
            label="Stacked"
            checked={config.stacked}
            onChange={(stacked) => onChange({ stacked })}
          />
        )}
        {additive && (
          <Switch
            label="Running total"
            checked={config.cumulative}
            onChange={(cumulative) => onChange({ cumulative })}
          />
        )}
        {isOverTime && <ComparisonField {...props} obstacle={comparisonObstacle(config)} />}
        <MeasureFormat {...props} measure={measure} />
      </Section>
      <Section title="Target">
        <GoalFields
          {...props}
          measure={measure}
          buildsUp={additive && config.cumulative}
          ranks={ranking !== undefined && !isOverTime}
        />
      </Section>
    </>
  );
}

export function GapsField({ config, onChange }: EditorProps<SeriesConfig>): ReactNode {
  return (
    <Field label="Where there is no data">
      <Select value={config.gaps} options={GAPS} onChange={(gaps) => onChange({ gaps })} />
    </Field>
  );
}
