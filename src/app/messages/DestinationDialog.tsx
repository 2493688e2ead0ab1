import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import type { Destination, DestinationKind } from '../../model/message.ts';
import { Button } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Field } from '../../ui/Field.tsx';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { Select } from '../../ui/Select.tsx';
import { Row } from '../../ui/Stack.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { workspaceIdAtom } from '../accounts/workspace-atoms.ts';
import { useScreens } from '../screens/use-screens.ts';
import { client } from '../state/client.ts';
import { KIND_LABELS } from './destinations.ts';
import styles from './messages.module.css';

const CHATS: DestinationKind[] = ['slack', 'teams', 'discord', 'webhook'];
const EVERY_SCREEN = 'all';

const ADDRESS_HINTS: Partial<Record<DestinationKind, string>> = {
  slack: 'In Slack, add an incoming webhook to a channel and copy its address.',
  teams: 'In Teams, add the workflow that posts to a channel when a webhook request is received.',
  discord: 'In the channel’s settings, under Integrations, create a webhook and copy its address.',
  webhook: 'It gets JSON, signed as Standard Webhooks describes.',
};

interface DestinationDialogProps {
  /** Without it, a new one is made. */
  destination?: Destination;
  onlyChats?: boolean;
  onSaved?: (id: string) => void;
  onClose: () => void;
}

export function DestinationDialog({
  destination,
  onlyChats,
  onSaved,
  onClose,
}: DestinationDialogProps): ReactNode {
  const workspace = useAtomValue(workspaceIdAtom);
  const [kind, setKind] = useState(destination?.kind ?? 'slack');
  const [name, setName] = useState(destination?.name ?? '');
  const [address, setAddress] = useState(
    destination?.kind === 'email' ? (destination.hint ?? '') : '',
  );
  const [screen, setScreen] = useState(destination?.screen_id ?? EVERY_SCREEN);
  const [newSecret, setNewSecret] = useState<string>();
  const usualName = (kind === 'email' && address.trim()) || KIND_LABELS[kind];

  async function save(signal: AbortSignal): Promise<void> {
    const fields = {
      id: destination?.id,
      kind,
      name: name.trim() || usualName,
      url: address.trim() || undefined,
      address,
      screen: screen === EVERY_SCREEN ? null : screen,
    };
    const { id, secret } = await client.request(
      'save_destination',
      { workspace, destination: fields },
      { signal },
    );
    onSaved?.(id);
    if (secret) setNewSecret(secret);
    else onClose();
  }

  if (newSecret) return <SecretDialog secret={newSecret} onClose={onClose} />;
  const kinds: DestinationKind[] = onlyChats ? CHATS : [...CHATS, 'email', 'wall'];
  return (
    <FormDialog
      title={destination ? `Edit “${destination.name}”` : 'New destination'}
      submitLabel="Save destination"
      onSubmit={save}
      staysOpen
      onClose={onClose}
    >
      {!destination && (
        <Field label="Kind">
          <Select
            value={kind}
            options={kinds.map((value) => ({ value, label: KIND_LABELS[value] }))}
            onChange={setKind}
          />
        </Field>
      )}
      <Field label="Name">
        <TextInput
          value={name}
          placeholder={usualName}
          maxLength={200}
          onChange={({ target }) => setName(target.value)}
        />
      </Field>
      {kind === 'wall' ? (
        <ScreenField value={screen} onChange={setScreen} />
      ) : (
        <Field
          label={kind === 'email' ? 'Email address' : 'Webhook address'}
          hint={
            kind === 'email'
              ? 'For a list or an on-call address. Each member has one of their own already.'
              : `${ADDRESS_HINTS[kind]} Once it is saved, nobody can read it again.`
          }
        >
          <TextInput
            autoComplete="off"
            spellCheck={false}
            value={address}
            placeholder={
              destination && kind !== 'email'
                ? `On ${destination.hint}; leave empty to keep it`
                : undefined
            }
            onChange={({ target }) => setAddress(target.value)}
          />
        </Field>
      )}
    </FormDialog>
  );
}

interface ScreenFieldProps {
  value: string;
  onChange: (screen: string) => void;
}

function ScreenField({ value, onChange }: ScreenFieldProps): ReactNode {
  const screens = useScreens();
  const options = screens.map(({ id, name }) => ({ value: id, label: name }));
  return (
    <Field
      label="Screen"
      hint="Everyone in the room sees the alert’s name and its first line, values included."
    >
      <Select
        value={value}
        options={[{ value: EVERY_SCREEN, label: 'Every screen' }, ...options]}
        onChange={onChange}
      />
    </Field>
  );
}

function SecretDialog({ secret, onClose }: { secret: string; onClose: () => void }): ReactNode {
  return (
    <Dialog
      sticky
      title="The webhook’s secret"
      description="Its messages are signed with this. Copy it now: it is not shown again."
      footer={
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      }
      onClose={onClose}
    >
      <Row>
        <TextInput
          readOnly
          aria-label="Secret"
          className={styles.secret}
          value={secret}
          onFocus={({ target }) => target.select()}
        />
        <CopyButton text={secret} />
      </Row>
    </Dialog>
  );
}
