import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import { MAX_ANNOUNCEMENT_LENGTH } from '../../model/screen.ts';
import { Field } from '../../ui/Field.tsx';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { Select, type Option } from '../../ui/Select.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { boardsByNameAtom } from '../boards/board-atoms.ts';
import { client } from '../state/client.ts';
import type { ScreenDialogProps } from './screen-actions.ts';

/** In seconds. */
const DURATIONS: Option[] = [
  { value: '60', label: '1 minute' },
  { value: '300', label: '5 minutes' },
  { value: '900', label: '15 minutes' },
  { value: '3600', label: '1 hour' },
  { value: '14400', label: '4 hours' },
  { value: '86400', label: '1 day' },
  { value: '604800', label: '1 week' },
];
const OPEN_ENDED: Option = { value: 'open', label: 'Until someone ends it' };

export function FeatureDialog({ screen, onClose }: ScreenDialogProps): ReactNode {
  const boards = useAtomValue(boardsByNameAtom).map(({ id, name }) => ({ value: id, label: name }));
  const [board, setBoard] = useState<string>();
  const [duration, setDuration] = useState('900');
  const seconds = duration === OPEN_ENDED.value ? null : Number(duration);

  return (
    <FormDialog
      title={`Show a board on ${screen.name}`}
      submitLabel="Show now"
      onSubmit={(signal) =>
        client.request('feature_board', { screen: screen.id, board, seconds }, { signal })
      }
      onClose={onClose}
    >
      <Field label="Board">
        <Select required value={board} options={boards} onChange={setBoard} />
      </Field>
      <Field label="Duration" hint="The playlist carries on afterwards.">
        <Select value={duration} options={[...DURATIONS, OPEN_ENDED]} onChange={setDuration} />
      </Field>
    </FormDialog>
  );
}

export function AnnounceDialog({ screen, onClose }: ScreenDialogProps): ReactNode {
  const [message, setMessage] = useState('');
  const [duration, setDuration] = useState('300');

  return (
    <FormDialog
      title={`Announce on ${screen.name}`}
      submitLabel="Announce"
      onSubmit={(signal) =>
        client.request(
          'announce_on_screen',
          { screen: screen.id, message, seconds: Number(duration) },
          { signal },
        )
      }
      onClose={onClose}
    >
      <Field label="Message" hint="It appears in large type above the board.">
        <TextInput
          required
          placeholder="All hands in the kitchen at 15:00"
          maxLength={MAX_ANNOUNCEMENT_LENGTH}
          value={message}
          onChange={(event) => setMessage(event.target.value)}
        />
      </Field>
      <Field label="Duration">
        <Select value={duration} options={DURATIONS} onChange={setDuration} />
      </Field>
    </FormDialog>
  );
}
