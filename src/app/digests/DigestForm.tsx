import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import type { Digest } from '../../model/schedule.ts';
import { Checkbox } from '../../ui/Checkbox.tsx';
import { Field, FieldGroup } from '../../ui/Field.tsx';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { Select } from '../../ui/Select.tsx';
import { Row } from '../../ui/Stack.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { workspaceAtom } from '../accounts/workspace-atoms.ts';
import { DestinationPicker } from '../messages/DestinationPicker.tsx';
import { ownEmailAtom } from '../messages/destinations.ts';
import { client } from '../state/client.ts';
import { LAST_DAY, WEEKDAYS } from './schedule.ts';

const WEEKLY = '0';
const REPEATS = [
  { value: WEEKLY, label: 'Each week' },
  ...Array.from({ length: LAST_DAY }, (_, index) => ({
    value: String(index + 1),
    label: index + 1 === LAST_DAY ? 'On its last day' : `On day ${index + 1}`,
    group: 'Each month',
  })),
];

interface DigestFormProps {
  boardId: string;
  digest?: Digest;
  onSaved: () => Promise<unknown>;
  onClose: () => void;
}

export function DigestForm({ boardId, digest, onSaved, onClose }: DigestFormProps): ReactNode {
  const workspace = useAtomValue(workspaceAtom);
  const ownEmail = useAtomValue(ownEmailAtom);
  const [days, setDays] = useState(digest?.days ?? [1]);
  const [dayOfMonth, setDayOfMonth] = useState(String(digest?.day_of_month ?? WEEKLY));
  const [time, setTime] = useState(digest?.time ?? '08:00');
  /** Only those ticked or unticked here, so that someone who has stopped theirs meanwhile stays out. */
  const [choices, setChoices] = useState<Record<string, boolean>>(
    digest || !ownEmail ? {} : { [ownEmail.id]: true },
  );
  const destinations = [
    ...new Set([...(digest?.destinations ?? []), ...Object.keys(choices)]),
  ].filter((id) => choices[id] ?? true);

  function choose(ids: string[]): void {
    const changed = [...ids, ...destinations].filter(
      (id) => ids.includes(id) !== destinations.includes(id),
    );
    setChoices({ ...choices, ...Object.fromEntries(changed.map((id) => [id, ids.includes(id)])) });
  }

  async function save(signal: AbortSignal): Promise<void> {
    const fields = {
      id: digest?.id,
      days,
      day_of_month: Number(dayOfMonth) || null,
      time,
      destinations,
    };
    await client.request('save_digest', { board: boardId, digest: fields }, { signal });
    await onSaved();
  }

  return (
    <FormDialog
      title={digest ? 'Edit digest' : 'New digest'}
      description={`It has the board under its default filters, and ${
        workspace?.allows_sharing
          ? 'a link to a frozen copy, which anyone who has it can open for 35 days.'
          : 'a link that only members can open.'
      }`}
      submitLabel="Save digest"
      onSubmit={save}
      onClose={onClose}
    >
      <Row even align="start">
        <Field label="Repeat">
          <Select value={dayOfMonth} options={REPEATS} onChange={setDayOfMonth} />
        </Field>
        <Field label="At" hint={`In ${workspace?.time_zone}`}>
          <TextInput
            type="time"
            required
            value={time}
            onChange={({ target }) => setTime(target.value)}
          />
        </Field>
      </Row>
      {dayOfMonth === WEEKLY && (
        <FieldGroup label="On">
          <Row wrap gap={3}>
            {WEEKDAYS.map((name, index) => (
              <Checkbox
                key={name}
                label={name.slice(0, 3)}
                checked={days.includes(index + 1)}
                onChange={(isOn) =>
                  setDays(isOn ? [...days, index + 1] : days.filter((it) => it !== index + 1))
                }
              />
            ))}
          </Row>
        </FieldGroup>
      )}
      <DestinationPicker forDigest label="Send to" value={destinations} onChange={choose} />
    </FormDialog>
  );
}
