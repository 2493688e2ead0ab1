import type { ReactNode } from 'react';
import type { NumberFormat } from '../../model/column.ts';
import { Field } from '../../ui/Field.tsx';
import { NumberInput } from './NumberInput.tsx';
import { Select } from '../../ui/Select.tsx';
import { Row, Stack } from '../../ui/Stack.tsx';
import { Switch } from '../../ui/Switch.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { useDraft } from '../../ui/use-draft.ts';
import styles from './controls.module.css';

const STYLES = [
  { value: 'auto', label: 'Automatic' },
  { value: 'plain', label: 'Number' },
  { value: 'currency', label: 'Currency' },
  { value: 'percent', label: 'Percent' },
  { value: 'duration', label: 'Duration in seconds' },
  { value: 'bare', label: 'Digits only' },
] as const;

interface FormatFieldProps {
  value: NumberFormat | undefined;
  /** What applies while the format is automatic; a first change starts from it. */
  natural?: NumberFormat;
  /** Offers only these styles. */
  allowed?: readonly NumberFormat['style'][];
  onChange: (format: NumberFormat | null) => void;
}

export function FormatField({ value, natural, allowed, onChange }: FormatFieldProps): ReactNode {
  const format = value ?? natural ?? { style: 'plain' };
  const symbol = useDraft(format.currency ?? '$', (currency) => onChange({ ...format, currency }));
  const hasDigitOptions = format.style !== 'duration' && format.style !== 'bare';
  return (
    <Stack>
      <Row>
        <Field label="Format" className={styles.grow}>
          <Select
            value={value?.style ?? 'auto'}
            options={STYLES.filter(
              (it) => it.value === 'auto' || !allowed || allowed.includes(it.value),
            )}
            onChange={(style) => onChange(style === 'auto' ? null : { ...format, style })}
          />
        </Field>
        {format.style === 'currency' && (
          <Field label="Symbol" className={styles.short}>
            <TextInput maxLength={8} {...symbol} />
          </Field>
        )}
        {hasDigitOptions && (
          <Field label="Decimals" className={styles.short}>
            <NumberInput
              integer
              min={0}
              max={10}
              placeholder="Auto"
              disabled={format.compact}
              value={format.decimals ?? null}
              onChange={(decimals) => onChange({ ...format, decimals: decimals ?? undefined })}
            />
          </Field>
        )}
      </Row>
      {hasDigitOptions && (
        <Switch
          label="Compact, as in 1.2M"
          checked={format.compact ?? false}
          onChange={(compact) => onChange({ ...format, compact })}
        />
      )}
    </Stack>
  );
}
