import type { ReactNode } from 'react';
import type { ArgsOf } from '../../../model/api.ts';
import { formatTime } from '../../../model/format.ts';
import type { Workspace } from '../../../model/workspace.ts';
import { zoneOptions } from '../../../model/zone-names.ts';
import { Checkbox } from '../../../ui/Checkbox.tsx';
import { Select } from '../../../ui/Select.tsx';
import { client } from '../../state/client.ts';
import { Holidays } from './Holidays.tsx';
import { localeOptions } from './locales.ts';
import { Setting, SettingGroup } from './Setting.tsx';
import styles from './settings.module.css';

const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'].map(
  (label, index) => ({ value: String(index + 1), label }),
);
const MONTHS = Array.from({ length: 12 }, (_, index) => ({
  value: String(index + 1),
  label: formatTime(Date.UTC(2000, index), { month: 'long', timeZone: 'UTC' }),
}));

const OWN_LOCALE = 'own';

interface CalendarSettingsProps {
  workspace: Workspace;
  disabled: boolean;
  onUpdate: (patch: Partial<Pick<Workspace, 'time_zone' | 'week_start'>>) => void;
}

export function CalendarSettings({
  workspace,
  disabled,
  onUpdate,
}: CalendarSettingsProps): ReactNode {
  const { id, working_days, holidays } = workspace;

  function change(args: Omit<ArgsOf<'update_calendar'>, 'workspace'>, patch: object = args): void {
    void client.edit({
      stream: id,
      call: 'update_calendar',
      args: { workspace: id, ...args },
      preview: [{ view: 'workspaces', id, patch: { ...patch } }],
    });
  }

  function setWorked(day: number, isWorked: boolean): void {
    const others = working_days.filter((it) => it !== day);
    change({ working_days: isWorked ? [...others, day] : others });
  }

  return (
    <SettingGroup title="Calendar">
      <Setting
        title="Time zone"
        description="Decides when a day begins, on every board and screen."
      >
        <Select
          aria-label="Time zone"
          className={styles.control}
          value={workspace.time_zone}
          options={zoneOptions(workspace.time_zone)}
          disabled={disabled}
          onChange={(time_zone) => onUpdate({ time_zone })}
        />
      </Setting>
      <Setting
        title="Numbers and dates"
        description="How they are written and typed here, and on screens, links and messages."
      >
        <Select
          aria-label="Numbers and dates"
          className={styles.control}
          value={workspace.locale ?? OWN_LOCALE}
          options={[
            { value: OWN_LOCALE, label: 'As each device writes them' },
            ...localeOptions(workspace.locale),
          ]}
          disabled={disabled}
          onChange={(it) =>
            it === OWN_LOCALE ? change({ locale: '' }, { locale: null }) : change({ locale: it })
          }
        />
      </Setting>
      <Setting title="Week starts on" description="For weekly totals and “this week”.">
        <Select
          aria-label="Week starts on"
          className={styles.control}
          value={String(workspace.week_start)}
          options={WEEKDAYS}
          disabled={disabled}
          onChange={(day) => onUpdate({ week_start: Number(day) })}
        />
      </Setting>
      <Setting
        title="Fiscal year starts in"
        description="For fiscal ranges, and for targets by quarter or year."
      >
        <Select
          aria-label="Fiscal year starts in"
          className={styles.control}
          value={String(workspace.fiscal_year_start)}
          options={MONTHS}
          disabled={disabled}
          onChange={(month) => change({ fiscal_year_start: Number(month) })}
        />
      </Setting>
      <Setting title="Working days" description="For pace, NETWORKDAYS and WORKDAY.">
        <div role="group" aria-label="Working days" className={styles.days}>
          {WEEKDAYS.map(({ value, label }) => {
            const isWorked = working_days.includes(Number(value));
            return (
              <Checkbox
                key={value}
                label={label.slice(0, 3)}
                checked={isWorked}
                disabled={disabled || (isWorked && working_days.length === 1)}
                onChange={(checked) => setWorked(Number(value), checked)}
              />
            );
          })}
        </div>
      </Setting>
      <Holidays
        days={holidays}
        disabled={disabled}
        onAdd={(days) =>
          change({ add_holidays: days }, { holidays: [...new Set([...holidays, ...days])].sort() })
        }
        onRemove={(day) =>
          change({ remove_holidays: [day] }, { holidays: holidays.filter((it) => it !== day) })
        }
      />
    </SettingGroup>
  );
}
