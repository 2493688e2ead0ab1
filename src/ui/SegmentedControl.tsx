import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import { RadioGroup } from 'radix-ui';
import type { ReactNode } from 'react';
import styles from './SegmentedControl.module.css';
import type { Option } from './Select.tsx';

interface SegmentedControlProps<Value extends string> {
  /** The group's accessible name. */
  label: string;
  value: Value;
  options: readonly (Option<Value> & { icon?: LucideIcon })[];
  onChange: (value: Value) => void;
  iconsOnly?: boolean;
  size?: 'sm' | 'md';
  disabled?: boolean;
  className?: string;
}

export function SegmentedControl<Value extends string>({
  label,
  options,
  onChange,
  iconsOnly,
  size,
  className,
  ...rest
}: SegmentedControlProps<Value>): ReactNode {
  return (
    <RadioGroup.Root
      aria-label={label}
      className={clsx(styles.group, className)}
      data-size={size}
      onValueChange={(value) => onChange(value as Value)}
      {...rest}
    >
      {options.map(({ value, label, icon: Icon, disabled }) => (
        <RadioGroup.Item
          key={value}
          value={value}
          disabled={disabled}
          title={iconsOnly ? label : undefined}
          className={styles.segment}
        >
          {Icon && <Icon aria-hidden />}
          <span className={iconsOnly ? 'visually-hidden' : 'truncate'}>{label}</span>
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
