import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/Button.tsx';
import { Field, FieldError } from '../../ui/Field.tsx';
import { Folded } from '../../ui/Folded.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { Row } from '../../ui/Stack.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { useDraft } from '../../ui/use-draft.ts';
import type { EditorProps } from '../contract.ts';
import { COUNT, measureDisplay } from '../questions/measure.ts';
import { MAX_REFERENCES, type SeriesConfig } from '../questions/series-spec.ts';
import styles from './controls.module.css';
import { NumberInput } from './NumberInput.tsx';

const MAX_LABEL_LENGTH = 40;

/** The value axis's bounds, and lines across it. */
export function AxisFields({ config, columns, onChange }: EditorProps<SeriesConfig>): ReactNode {
  const { axisMin, axisMax, references } = config;
  const { format } = measureDisplay(config.measures[0] ?? COUNT, columns, config.format);
  return (
    <Folded
      title="Axis and reference lines"
      startsOpen={(axisMin ?? axisMax ?? references[0]) !== undefined}
    >
      <Row even>
        <Field label="Axis from">
          <NumberInput
            placeholder="Automatic"
            format={format}
            value={axisMin}
            onChange={(it) => onChange({ axisMin: it })}
          />
        </Field>
        <Field label="Axis to">
          <NumberInput
            placeholder="Automatic"
            format={format}
            value={axisMax}
            onChange={(it) => onChange({ axisMax: it })}
          />
        </Field>
      </Row>
      {(axisMin ?? -Infinity) >= (axisMax ?? Infinity) && (
        <FieldError>The axis must end above its start, so these are not used.</FieldError>
      )}
      {references.map((line, index) => {
        const change = (patch: typeof line): void =>
          onChange({ references: references.with(index, { ...line, ...patch }) });
        return (
          <div
            key={index}
            className={styles.card}
            role="group"
            aria-label={`Reference line ${index + 1}`}
          >
            <div className={styles.flow}>
              <NumberInput
                aria-label="Line at"
                placeholder="Value"
                format={format}
                value={line.value}
                onChange={(value) => change({ value })}
              />
              <LabelInput label={line.label ?? ''} onChange={(label) => change({ label })} />
            </div>
            <IconButton
              icon={X}
              size="sm"
              label="Remove line"
              onClick={() => onChange({ references: references.toSpliced(index, 1) })}
            />
          </div>
        );
      })}
      {references.length < MAX_REFERENCES && (
        <Button
          variant="ghost"
          size="sm"
          icon={Plus}
          className={styles.start}
          onClick={() => onChange({ references: [...references, {}] })}
        >
          Add a reference line
        </Button>
      )}
    </Folded>
  );
}

function LabelInput({
  label,
  onChange,
}: {
  label: string;
  onChange: (label: string) => void;
}): ReactNode {
  return (
    <TextInput
      aria-label="Name of the line"
      placeholder="Name"
      maxLength={MAX_LABEL_LENGTH}
      {...useDraft(label, onChange)}
    />
  );
}
