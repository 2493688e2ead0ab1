import type { ReactNode } from 'react';
import type { EditorProps } from '../contract.ts';
import { TopGroupsField } from '../controls/GroupingField.tsx';
import { MeasureField } from '../controls/MeasureField.tsx';
import { MeasureFormat } from '../controls/MeasureFormat.tsx';
import { Section } from '../controls/Section.tsx';
import { RowSelectionSection } from '../controls/RowSelectionSection.tsx';
import { MAX_COLOURED } from '../questions/grouping.ts';
import type { DonutConfig } from './spec.ts';

export function Editor(props: EditorProps<DonutConfig>): ReactNode {
  return (
    <>
      <Section title="Data">
        <MeasureField {...props} />
        <TopGroupsField {...props} max={MAX_COLOURED} />
      </Section>
      <RowSelectionSection {...props} />
      <Section title="Display">
        <MeasureFormat {...props} measure={props.config.measure} />
      </Section>
    </>
  );
}
