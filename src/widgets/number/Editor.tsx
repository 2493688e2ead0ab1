import type { ReactNode } from 'react';
import { Switch } from '../../ui/Switch.tsx';
import type { EditorProps } from '../contract.ts';
import { ComparisonField } from '../controls/ComparisonField.tsx';
import { MeasureField } from '../controls/MeasureField.tsx';
import { MeasureFormat } from '../controls/MeasureFormat.tsx';
import { TargetSection } from '../controls/MetricTargetFields.tsx';
import { Section } from '../controls/Section.tsx';
import { RowSelectionSection } from '../controls/RowSelectionSection.tsx';
import { ThresholdFields } from '../controls/TargetFields.tsx';
import { dateColumnOf } from '../questions/row-selection.ts';
import type { NumberConfig } from './spec.ts';

export function Editor(props: EditorProps<NumberConfig>): ReactNode {
  const { config, columns, onChange } = props;
  const isTracked = props.metrics?.some(({ id, history }) => history && id === config.measure.id);
  return (
    <>
      <Section title="Data">
        <MeasureField {...props} anyType />
      </Section>
      <TargetSection {...props} measures={[config.measure]} offers={['figures', 'workingDays']} />
      <RowSelectionSection {...props} />
      <Section title="Display">
        {(isTracked || dateColumnOf(config, columns)) && (
          <>
            <Switch
              label="Sparkline"
              checked={config.sparkline}
              onChange={(sparkline) => onChange({ sparkline })}
            />
            <Switch
              label="Compare with an earlier period"
              checked={config.compare}
              onChange={(compare) => onChange({ compare })}
            />
            {config.compare && <ComparisonField {...props} required />}
          </>
        )}
        <MeasureFormat {...props} measure={config.measure} />
      </Section>
      <Section title="Thresholds">
        <ThresholdFields {...props} measure={config.measure} />
      </Section>
    </>
  );
}
