import type { ReactNode } from 'react';
import { isAdditive } from '../../model/measure.ts';
import { Field } from '../../ui/Field.tsx';
import { Select } from '../../ui/Select.tsx';
import { Switch } from '../../ui/Switch.tsx';
import type { EditorProps } from '../contract.ts';
import { DivisionField, OrderFields } from '../controls/GroupingField.tsx';
import { MeasureField } from '../controls/MeasureField.tsx';
import { MeasureFormat } from '../controls/MeasureFormat.tsx';
import { RowSelectionSection } from '../controls/RowSelectionSection.tsx';
import { Section } from '../controls/Section.tsx';
import { percentOf } from './shares.ts';
import { levelsOf, MOST, type PivotConfig } from './spec.ts';

const SHOWN = [
  { value: 'values', label: 'Values' },
  { value: 'column', label: 'Percent of column' },
  { value: 'row', label: 'Percent of row' },
] as const;

export function Editor(props: EditorProps<PivotConfig>): ReactNode {
  const { config, columns, onChange } = props;
  const shown = percentOf(config);
  return (
    <>
      <Section title="Data">
        <MeasureField {...props} />
        <DivisionField {...props} label="Rows" keys={['groupBy', 'unit', 'bin']} />
        <DivisionField
          {...props}
          label="Then by"
          keys={['thenBy', 'thenUnit', 'thenBin']}
          noneLabel="Nothing"
        />
        <DivisionField
          {...props}
          label="Columns"
          keys={['splitBy', 'splitUnit', 'splitBin']}
          noneLabel="Nothing"
        />
        {levelsOf(config, columns).rows?.top && <OrderFields {...props} max={MOST.rows} />}
      </Section>
      <RowSelectionSection {...props} />
      <Section title="Display">
        <Switch
          label="Colour as a heat map"
          checked={config.heat}
          onChange={(heat) => onChange({ heat })}
        />
        <Switch
          label="Totals"
          checked={config.totals}
          onChange={(totals) => onChange({ totals })}
        />
        {isAdditive(config.measure) && (
          <Field label="Show">
            <Select
              value={shown ?? 'values'}
              options={config.splitBy ? SHOWN : SHOWN.slice(0, -1)}
              onChange={(it) => onChange({ percentOf: it === 'values' ? null : it })}
            />
          </Field>
        )}
        {!shown && <MeasureFormat {...props} measure={config.measure} />}
      </Section>
    </>
  );
}
