import type { ReactNode } from 'react';
import { SegmentedControl } from '../../ui/SegmentedControl.tsx';
import type { EditorProps } from '../contract.ts';
import { MeasureField } from '../controls/MeasureField.tsx';
import { MeasureFormat } from '../controls/MeasureFormat.tsx';
import { Section } from '../controls/Section.tsx';
import { RowSelectionSection } from '../controls/RowSelectionSection.tsx';
import { GoalFields } from '../controls/TargetFields.tsx';
import type { ProgressConfig } from './spec.ts';

const STYLES = [
  { value: 'bar', label: 'Bar' },
  { value: 'gauge', label: 'Gauge' },
] as const;

export function Editor(props: EditorProps<ProgressConfig>): ReactNode {
  const { measure } = props.config;
  return (
    <>
      <Section title="Data">
        <MeasureField {...props} />
      </Section>
      <Section title="Target">
        <GoalFields {...props} measure={measure} buildsUp />
      </Section>
      <RowSelectionSection {...props} />
      <Section title="Display">
        <SegmentedControl
          label="Style"
          value={props.config.style}
          options={STYLES}
          onChange={(style) => props.onChange({ style })}
        />
        <MeasureFormat {...props} measure={measure} />
      </Section>
    </>
  );
}
