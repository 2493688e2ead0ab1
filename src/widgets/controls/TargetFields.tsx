import type { ReactNode } from 'react';
import type { NumberFormat } from '../../model/column.ts';
import { isAdditive } from '../../model/measure.ts';
import type { Measure } from '../../model/query.ts';
import { Field } from '../../ui/Field.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { SegmentedControl } from '../../ui/SegmentedControl.tsx';
import { Row } from '../../ui/Stack.tsx';
import { Switch } from '../../ui/Switch.tsx';
import type { ConfigPatch, EditorProps } from '../contract.ts';
import type { Direction, Goal, Thresholds } from '../results/goal.ts';
import { measureDisplay } from '../questions/measure.ts';
import { dateColumnOf, type RowSelection } from '../questions/row-selection.ts';
import { MetricTargetFields, targetedMetric } from './MetricTargetFields.tsx';
import { NumberInput } from './NumberInput.tsx';

const DIRECTIONS = [
  { value: 'higher', label: 'Higher is better' },
  { value: 'lower', label: 'Lower is better' },
] as const;

interface Formatted {
  format?: NumberFormat;
}

export function DirectionField({
  config,
  onChange,
}: {
  config: { direction: Direction };
  onChange: (patch: { direction: Direction }) => void;
}): ReactNode {
  return (
    <SegmentedControl
      label="Direction"
      value={config.direction}
      options={DIRECTIONS}
      onChange={(direction) => onChange({ direction })}
    />
  );
}

export function ThresholdFields(
  props: EditorProps<Thresholds & Formatted> & { measure: Measure },
): ReactNode {
  const { config, columns, measure, onChange } = props;
  const { direction, goodAt, badAt } = config;
  const { format } = measureDisplay(measure, columns, config.format);
  const [better, worse] = direction === 'higher' ? ['above', 'below'] : ['below', 'above'];
  const crossed =
    goodAt !== undefined &&
    badAt !== undefined &&
    (direction === 'higher' ? badAt > goodAt : badAt < goodAt);
  return (
    <>
      <DirectionField {...props} />
      <Row even>
        <Field label={`Good at or ${better}`}>
          <NumberInput
            format={format}
            value={goodAt}
            onChange={(value) => onChange({ goodAt: value })}
          />
        </Field>
        <Field label={`Bad at or ${worse}`}>
          <NumberInput
            format={format}
            value={badAt}
            onChange={(value) => onChange({ badAt: value })}
          />
        </Field>
      </Row>
      {crossed && <Notice tone="warning">The two overlap. A value in both counts as bad.</Notice>}
    </>
  );
}

interface GoalFieldsProps extends EditorProps<Goal & RowSelection & Formatted> {
  measure: Measure;
  /** Whether the widget shows a total that builds up, and so gets a verdict. */
  buildsUp: boolean;
  /** Whether its groups can be ranked against a target. */
  ranks?: boolean;
}

export function GoalFields(props: GoalFieldsProps): ReactNode {
  const { config, columns, measure, buildsUp, ranks, onChange } = props;
  const metric = config.goal === undefined ? targetedMetric([measure], props.metrics) : undefined;
  const hasTarget = metric !== undefined && config.showTarget;
  const { format } = measureDisplay(measure, columns, config.format);
  const canPace = buildsUp && isAdditive(measure) && dateColumnOf(config, columns) !== undefined;
  // A pace means nothing without a period, and the month is the usual one.
  const paced: ConfigPatch<Goal & RowSelection> = {
    pace: true,
    ...(!config.range && { range: { kind: 'this', unit: 'month' } }),
  };
  return (
    <>
      {metric && (
        <MetricTargetFields
          {...props}
          metric={metric}
          offers={buildsUp ? [] : ranks ? ['rankBy', 'workingDays'] : ['workingDays']}
        />
      )}
      <Field label="Goal" hint={hasTarget && 'A number typed here takes the target’s place.'}>
        <NumberInput format={format} value={config.goal} onChange={(goal) => onChange({ goal })} />
      </Field>
      {buildsUp && <DirectionField {...props} />}
      {canPace && (
        <Switch
          label="Track the pace over the date range"
          checked={config.pace}
          onChange={(on) => onChange(on ? paced : { pace: false })}
        />
      )}
      {canPace && config.pace && (
        <Switch
          label="Count working days only"
          checked={config.workingDays ?? hasTarget}
          onChange={(workingDays) => onChange({ workingDays })}
        />
      )}
      {canPace && config.pace && !config.range && (
        <p className="muted">The pace shows once this widget or its board has a date range.</p>
      )}
    </>
  );
}
