import type { ReactNode } from 'react';
import { Field } from '../../ui/Field.tsx';
import { Row } from '../../ui/Stack.tsx';
import type { EditorProps } from '../contract.ts';
import { ColumnSelect, TIME_TYPES } from '../controls/ColumnSelect.tsx';
import { SplitField } from '../controls/GroupingField.tsx';
import { Section } from '../controls/Section.tsx';
import { RowSelectionSection } from '../controls/RowSelectionSection.tsx';
import type { ScatterConfig } from './spec.ts';

export function Editor(props: EditorProps<ScatterConfig>): ReactNode {
  const { config, columns, onChange } = props;
  return (
    <>
      <Section title="Data">
        <Row even>
          <Field label="Horizontal axis">
            <ColumnSelect
              columns={columns}
              types={['number', ...TIME_TYPES]}
              value={config.x}
              onChange={(x) => onChange({ x })}
            />
          </Field>
          <Field label="Vertical axis">
            <ColumnSelect
              columns={columns}
              types={['number']}
              value={config.y}
              onChange={(y) => onChange({ y })}
            />
          </Field>
        </Row>
        <SplitField {...props} label="Colour by" />
      </Section>
      <RowSelectionSection {...props} />
    </>
  );
}
