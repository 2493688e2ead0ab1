import type { ReactNode } from 'react';
import { isAdditive } from '../../model/measure.ts';
import { Field } from '../../ui/Field.tsx';
import { Select } from '../../ui/Select.tsx';
import { Switch } from '../../ui/Switch.tsx';
import type { EditorProps } from '../contract.ts';
import { groupingOf, isDivided } from '../questions/grouping.ts';
import { COUNT, unitOf } from '../questions/measure.ts';
import {
  canStack,
  chartedMeasures,
  hasOneOutline,
  type SeriesConfig,
} from '../questions/series-spec.ts';
import { AxisFields } from './AxisFields.tsx';
import { ComparisonField } from './ComparisonField.tsx';
import { DivisionField, GroupingField } from './GroupingField.tsx';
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
  const grouping = groupingOf(config.groupBy ?? '', config, props.columns);
  // A measure of another unit has its own axis anyway.
  const units = measures.map((it) => unitOf(it, props.columns));
  const sharesAxis = units.slice(0, -1).includes(units.at(-1)!);
  const additive = measures.every(isAdditive);
  return (
    <>
      <Section title="Data">
        <MeasuresField {...props} single={config.splitBy !== undefined} />
        <GroupingField {...props} />
        {ranking}
        <DivisionField
          {...props}
          label="Split into series by"
          keys={['splitBy', undefined, 'splitBin']}
          noneLabel="Nothing"
        />
      </Section>
      <RowSelectionSection {...props} />
      <Section title="Display">
        {children}
        {canStack(config, props.columns) &&
          (config.splitBy !== undefined || units.lastIndexOf(units[0]!) > 0) && (
            <Switch
              label="Stacked"
              checked={config.stacked}
              onChange={(stacked) => onChange({ stacked })}
            />
          )}
        {sharesAxis && (
          <Switch
            label="Last measure as a line, on a second axis"
            checked={config.secondAxis}
            onChange={(secondAxis) => onChange({ secondAxis })}
          />
        )}
        {additive && (
          <Switch
            label="Running total"
            checked={config.cumulative}
            onChange={(cumulative) => onChange({ cumulative })}
          />
        )}
        {grouping.unit && <ComparisonField {...props} obstacle={comparisonObstacle(config)} />}
        <MeasureFormat {...props} measure={measure} />
        <AxisFields {...props} />
      </Section>
      <Section title="Target">
        <GoalFields
          {...props}
          measure={measure}
          buildsUp={additive && config.cumulative}
          ranks={ranking !== undefined && !isDivided(grouping)}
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
