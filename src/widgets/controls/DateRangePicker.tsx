import { CalendarDays, ChevronDown } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { TIME_UNITS } from '../../model/calendar.ts';
import { dateRangeSchema, type DateRange } from '../../model/filter.ts';
import { Button } from '../../ui/Button.tsx';
import { FieldGroup } from '../../ui/Field.tsx';
import { NumberInput } from './NumberInput.tsx';
import { Popover } from '../../ui/Popover.tsx';
import { Select } from '../../ui/Select.tsx';
import { Row, Stack } from '../../ui/Stack.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { describeRange } from '../labels/describe-filter.ts';
import styles from './controls.module.css';

const PRESETS: DateRange[] = [
  ...(['day', 'week', 'month', 'quarter', 'year'] as const).flatMap((unit): DateRange[] => [
    { kind: 'this', unit },
    { kind: 'previous', unit },
  ]),
  ...(['quarter', 'year'] as const).flatMap((unit): DateRange[] => [
    { kind: 'this-fiscal', unit },
    { kind: 'previous-fiscal', unit },
  ]),
  { kind: 'last', count: 7, unit: 'day' },
  { kind: 'last', count: 30, unit: 'day' },
  { kind: 'last', count: 90, unit: 'day' },
  { kind: 'last', count: 12, unit: 'month' },
  { kind: 'next', count: 7, unit: 'day' },
  { kind: 'next', count: 30, unit: 'day' },
];
const DIRECTIONS = [
  { value: 'last', label: 'Last' },
  { value: 'next', label: 'Next' },
] as const;
const UNIT_OPTIONS = TIME_UNITS.map((unit) => ({ value: unit, label: `${unit}s` }));

interface DateRangePickerProps {
  value: DateRange | undefined;
  onChange: (range: DateRange | undefined) => void;
  /** What having no range is called. Null when a range is required. */
  noneLabel?: string | null;
  timeZone: string;
  size?: 'sm' | 'md';
}

export function DateRangePicker({
  value,
  onChange,
  noneLabel = 'All time',
  timeZone,
  size,
}: DateRangePickerProps): ReactNode {
  const [open, setOpen] = useState(false);
  const nameOf = (range: DateRange | undefined): string =>
    range ? describeRange(range, timeZone) : (noneLabel ?? '');
  const trigger = (
    <Button
      icon={CalendarDays}
      size={size}
      className={styles.picker}
      aria-label={`Date range: ${nameOf(value)}`}
    >
      <span className="truncate">{nameOf(value)}</span>
      <ChevronDown aria-hidden />
    </Button>
  );

  function pick(range: DateRange | undefined): void {
    onChange(range);
    setOpen(false);
  }

  return (
    <Popover label="Date range" width={316} trigger={trigger} open={open} onOpenChange={setOpen}>
      <Stack>
        <div className={styles.presets}>
          {(noneLabel === null ? PRESETS : [...PRESETS, undefined]).map((range) => (
            <Button
              key={nameOf(range)}
              variant="ghost"
              aria-pressed={nameOf(range) === nameOf(value)}
              onClick={() => pick(range)}
            >
              {nameOf(range)}
            </Button>
          ))}
        </div>
        <Rolling value={value} onChange={onChange} />
        <Between value={value} onChange={onChange} />
      </Stack>
    </Popover>
  );
}

type PartProps = Pick<DateRangePickerProps, 'value' | 'onChange'>;

function Rolling({ value, onChange }: PartProps): ReactNode {
  // What to go back to when the count is taken away again.
  const [opened] = useState(value);
  const rolling = value?.kind === 'last' || value?.kind === 'next' ? value : undefined;
  const range = rolling ?? ({ kind: 'last', count: 7, unit: 'day' } as const);
  const present = range.unit === 'day' ? 'today' : `this ${range.unit}`;
  return (
    <FieldGroup label="Rolling" hint={rolling && `Includes ${present}.`}>
      <Row even align="start">
        <Select
          aria-label="Last or next"
          value={range.kind}
          options={DIRECTIONS}
          onChange={(kind) => onChange({ ...range, kind })}
        />
        <Stack gap={1}>
          <NumberInput
            aria-label="How many"
            integer
            min={1}
            max={10_000}
            placeholder="7"
            value={rolling?.count ?? null}
            onChange={(count) => onChange(count === null ? opened : { ...range, count })}
          />
        </Stack>
        <Select
          aria-label="Unit"
          value={range.unit}
          options={UNIT_OPTIONS}
          onChange={(unit) => onChange({ ...range, unit })}
        />
      </Row>
    </FieldGroup>
  );
}

function Between({ value, onChange }: PartProps): ReactNode {
  const [days, setDays] = useState(value?.kind === 'between' ? value : { from: '', to: '' });
  const backwards = days.to !== '' && days.from > days.to;

  function change(next: { from: string; to: string }): void {
    setDays(next);
    const range = dateRangeSchema.safeParse({ ...next, kind: 'between' });
    // A year that is still being typed reads as 0002, then 0020.
    if (range.success && next.from >= '1000' && next.from <= next.to) onChange(range.data);
  }

  return (
    <FieldGroup label="Between" hint={backwards && 'The last day is before the first.'}>
      <Row even>
        <TextInput
          type="date"
          aria-label="First day"
          max="9999-12-31"
          value={days.from}
          onChange={(event) => change({ ...days, from: event.target.value })}
        />
        <TextInput
          type="date"
          aria-label="Last day"
          max="9999-12-31"
          aria-invalid={backwards}
          value={days.to}
          onChange={(event) => change({ ...days, to: event.target.value })}
        />
      </Row>
    </FieldGroup>
  );
}
