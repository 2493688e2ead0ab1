import type { ReactNode } from 'react';
import { MAX_MARKS } from '../../model/result.ts';
import type { EditorProps } from '../contract.ts';
import { TopGroupsField } from '../controls/GroupingField.tsx';
import { MeasureField } from '../controls/MeasureField.tsx';
import { MeasureFormat } from '../controls/MeasureFormat.tsx';
import { TargetSection } from '../controls/MetricTargetFields.tsx';
import { Section } from '../controls/Section.tsx';
import { RowSelectionSection } from '../controls/RowSelectionSection.tsx';
import { ThresholdFields } from '../controls/TargetFields.tsx';
import type { LeaderboardConfig } from './spec.ts';

export function Editor(props: EditorProps<LeaderboardConfig>): ReactNode {
  const { measure } = props.config;
  return (
    <>
      <Section title="Data">
        <MeasureField {...props} />
        <TopGroupsField {...props} max={MAX_MARKS} />
      </Section>
      <TargetSection
        {...props}
        measures={[measure]}
        offers={['rankBy', 'figures', 'workingDays']}
      />
      <RowSelectionSection {...props} />
      <Section title="Display">
        <MeasureFormat {...props} measure={measure} />
      </Section>
      <Section title="Ranking and thresholds">
        <ThresholdFields {...props} measure={measure} />
      </Section>
    </>
  );
}
