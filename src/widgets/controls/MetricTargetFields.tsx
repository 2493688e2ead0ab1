import type { ReactNode } from 'react';
import type { ListedMetric } from '../../model/metric.ts';
import type { Measure } from '../../model/query.ts';
import { FIGURE_LABELS, FIGURES } from '../../model/standing.ts';
import { Checkbox } from '../../ui/Checkbox.tsx';
import { Field, FieldGroup } from '../../ui/Field.tsx';
import { Select } from '../../ui/Select.tsx';
import { Row } from '../../ui/Stack.tsx';
import { Switch } from '../../ui/Switch.tsx';
import type { EditorProps } from '../contract.ts';
import { shownFigures, type TargetSettings } from '../questions/target.ts';
import { Section } from './Section.tsx';

const RANKINGS = [
  { value: 'value' as const, label: 'Value' },
  ...FIGURES.map((value) => ({ value, label: FIGURE_LABELS[value] })),
];

/** The first metric among these measures that has a target. */
export function targetedMetric(
  measures: readonly Measure[],
  metrics: readonly ListedMetric[] = [],
): ListedMetric | undefined {
  return measures
    .map((measure) => metrics.find(({ id }) => id === measure.id))
    .find((it) => it?.target);
}

interface MetricTargetFieldsProps extends EditorProps<TargetSettings> {
  metric: ListedMetric;
  /** The settings that this kind has, or has no other control for. */
  offers: ('figures' | 'rankBy' | 'workingDays')[];
}

export function MetricTargetFields({
  config,
  metric,
  offers,
  onChange,
}: MetricTargetFieldsProps): ReactNode {
  const figures = shownFigures(config);
  const offered = config.showTarget ? offers : [];
  return (
    <>
      <Switch
        label={`Show the target of “${metric.name}”`}
        checked={config.showTarget}
        onChange={(showTarget) => onChange({ showTarget })}
      />
      {offered.includes('rankBy') && (
        <Field label="Rank by">
          <Select
            value={config.rankBy ?? 'value'}
            options={RANKINGS}
            onChange={(it) => onChange({ rankBy: it === 'value' ? null : it })}
          />
        </Field>
      )}
      {offered.includes('figures') && (
        <FieldGroup label="Figures">
          <Row wrap gap={3}>
            {FIGURES.map((figure) => (
              <Checkbox
                key={figure}
                label={FIGURE_LABELS[figure]}
                checked={figures.includes(figure)}
                disabled={figure === config.rankBy}
                onChange={(isOn) =>
                  onChange({
                    figures: FIGURES.filter((it) => (it === figure ? isOn : figures.includes(it))),
                  })
                }
              />
            ))}
          </Row>
        </FieldGroup>
      )}
      {offered.includes('workingDays') && (
        <Switch
          label="Count working days only"
          checked={config.workingDays ?? true}
          onChange={(workingDays) => onChange({ workingDays })}
        />
      )}
    </>
  );
}

/** A section of its own, for kinds that take no typed goal. Nothing without a target. */
export function TargetSection({
  measures,
  ...props
}: Omit<MetricTargetFieldsProps, 'metric'> & { measures: readonly Measure[] }): ReactNode {
  const metric = targetedMetric(measures, props.metrics);
  return (
    metric && (
      <Section title="Target">
        <MetricTargetFields {...props} metric={metric} />
      </Section>
    )
  );
}
