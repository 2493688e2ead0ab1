import { X } from 'lucide-react';
import { useState, type ReactNode, type SubmitEvent } from 'react';
import { formatTime } from '../../../model/format.ts';
import { DAY } from '../../../model/zone.ts';
import { Button } from '../../../ui/Button.tsx';
import { IconButton } from '../../../ui/IconButton.tsx';
import { TextInput } from '../../../ui/TextInput.tsx';
import { Setting } from './Setting.tsx';
import styles from './settings.module.css';

const LONGEST_CLOSURE_DAYS = 365;

interface HolidaysProps {
  days: string[];
  disabled: boolean;
  onAdd: (days: string[]) => void;
  onRemove: (day: string) => void;
}

function daysAfter(day: string, count: number): string {
  return new Date(Date.parse(day) + count * DAY).toISOString().slice(0, 10);
}

export function Holidays({ days, disabled, onAdd, onRemove }: HolidaysProps): ReactNode {
  const [first, setFirst] = useState('');
  const [last, setLast] = useState('');

  function add(event: SubmitEvent): void {
    event.preventDefault();
    const length = (Date.parse(last || first) - Date.parse(first)) / DAY + 1;
    onAdd(Array.from({ length }, (_, index) => daysAfter(first, index)));
    setFirst('');
    setLast('');
  }

  return (
    <Setting title="Holidays" description="Days that are not worked: one, or a run of them.">
      {!disabled && (
        <form className={styles.days} onSubmit={add}>
          <TextInput
            required
            type="date"
            aria-label="Holiday"
            min="1900-01-01"
            max="9998-12-31"
            value={first}
            onChange={({ target }) => setFirst(target.value)}
          />
          <span className="muted">to</span>
          <TextInput
            type="date"
            aria-label="Last day of the holiday, if it has several"
            min={first}
            max={/^\d{4}-/.test(first) ? daysAfter(first, LONGEST_CLOSURE_DAYS) : undefined}
            value={last}
            onChange={({ target }) => setLast(target.value)}
          />
          <Button type="submit">Add</Button>
        </form>
      )}
      {days.length > 0 && (
        <ul aria-label="Holidays" className={styles.holidays}>
          {days.map((day) => {
            const name = formatTime(day, { dateStyle: 'medium', timeZone: 'UTC' });
            return (
              <li key={day}>
                {name}
                {!disabled && (
                  <IconButton
                    icon={X}
                    size="sm"
                    label={`Remove ${name}`}
                    onClick={() => onRemove(day)}
                  />
                )}
              </li>
            );
          })}
        </ul>
      )}
    </Setting>
  );
}
