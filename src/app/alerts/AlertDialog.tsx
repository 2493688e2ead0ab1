import { dequal } from 'dequal';
import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import type { Alert, AlertRule } from '../../model/alert.ts';
import { Field } from '../../ui/Field.tsx';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { showToast } from '../../ui/toast.ts';
import { DestinationPicker } from '../messages/DestinationPicker.tsx';
import { ownInboxAtom } from '../messages/destinations.ts';
import { RunnerNeeded } from '../sharing/RunnerStatus.tsx';
import { client } from '../state/client.ts';
import { describeCondition } from './describe.ts';
import { ConditionFields, TimingFields, withoutUnused } from './RuleFields.tsx';
import { useSubject } from './use-subject.ts';
import { WouldFire } from './WouldFire.tsx';

interface AlertDialogProps {
  datasetId: string;
  /** The one to change, or else the rule that a new one starts from, and where it is made. */
  start: { alert: Alert } | { rule: AlertRule; widget?: string };
  onClose: () => void;
}

export function AlertDialog({ datasetId, start, onClose }: AlertDialogProps): ReactNode {
  const subject = useSubject(datasetId);
  const inbox = useAtomValue(ownInboxAtom);
  const [opened] = useState('alert' in start ? start.alert : undefined);
  const [draft, setDraft] = useState('alert' in start ? start.alert.rule : start.rule);
  // A name that nobody chose goes on following the condition.
  const [name, setName] = useState(() =>
    opened && opened.name !== describeCondition(opened.rule, subject) ? opened.name : '',
  );
  const [destinations, setDestinations] = useState(
    opened?.destinations ?? (inbox ? [inbox.id] : []),
  );
  const rule = withoutUnused(draft);
  const usualName = describeCondition(rule, subject).slice(0, 200);
  const fields = {
    datasetId,
    subject,
    rule: draft,
    onChange: (patch: Partial<AlertRule>) => setDraft((before) => ({ ...before, ...patch })),
  };

  async function save(signal: AbortSignal): Promise<void> {
    if (rule.when === 'limit' && (rule.above ?? rule.below) === undefined)
      throw new Error('Type a limit.');
    const before: Record<string, unknown> = {
      ...opened?.rule,
      name: opened?.name,
      destinations: opened?.destinations,
    };
    const after: Record<string, unknown> = {
      ...rule,
      name: name.trim() || usualName,
      destinations,
    };
    // Only what was changed here, so that someone else's change to another field stands.
    const changed = Object.keys({ ...before, ...after }).filter(
      (key) => !dequal(before[key], after[key]),
    );
    const alert = {
      ...('alert' in start ? { id: start.alert.id } : { widget: start.widget }),
      ...Object.fromEntries(changed.map((key) => [key, after[key] ?? null])),
    };
    await client.request('save_alert', { dataset: datasetId, alert }, { signal });
    if (!opened) showToast('Alert saved');
  }

  return (
    <FormDialog
      title={opened ? 'Edit alert' : 'New alert'}
      submitLabel="Save alert"
      onSubmit={save}
      onClose={onClose}
    >
      <RunnerNeeded feature="Alerts" />
      <ConditionFields {...fields} />
      <WouldFire datasetId={datasetId} rule={rule} />
      <DestinationPicker label="Tell" value={destinations} onChange={setDestinations} />
      <Field label="Name">
        <TextInput
          autoComplete="off"
          maxLength={200}
          value={name}
          placeholder={usualName}
          onChange={({ target }) => setName(target.value)}
        />
      </Field>
      <TimingFields {...fields} />
    </FormDialog>
  );
}
