import { useAtomValue } from 'jotai';
import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Destination } from '../../model/message.ts';
import { Button } from '../../ui/Button.tsx';
import { Checkbox } from '../../ui/Checkbox.tsx';
import { FieldGroup } from '../../ui/Field.tsx';
import { Folded } from '../../ui/Folded.tsx';
import { userIdAtom } from '../state/session.ts';
import { DestinationDialog } from './DestinationDialog.tsx';
import { destinationsAtom } from './destinations.ts';
import styles from './messages.module.css';

interface DestinationPickerProps {
  label: string;
  value: string[];
  onChange: (ids: string[]) => void;
  /** A digest needs room, and a member or a channel that can stop it. */
  forDigest?: boolean;
}

function takesDigests({ kind, user_id }: Destination): boolean {
  return kind === 'email' ? user_id !== null : kind !== 'inbox' && kind !== 'wall';
}

export function DestinationPicker({
  label,
  value,
  onChange,
  forDigest,
}: DestinationPickerProps): ReactNode {
  const me = useAtomValue(userIdAtom);
  const offered = useAtomValue(destinationsAtom).filter((it) => !forDigest || takesDigests(it));
  const colleagues = offered.filter(({ user_id }) => user_id && user_id !== me);
  const [isAdding, setAdding] = useState(false);

  const choices = (destinations: Destination[]): ReactNode => (
    <div className={styles.choices}>
      {destinations.map(({ id, name, problem }) => (
        <Checkbox
          key={id}
          label={problem ? `${name} (failing)` : name}
          checked={value.includes(id)}
          onChange={(isChosen) =>
            onChange(isChosen ? [...value, id] : value.filter((it) => it !== id))
          }
        />
      ))}
    </div>
  );

  return (
    <FieldGroup label={label}>
      {choices(offered.filter((it) => !colleagues.includes(it)))}
      {colleagues.length > 0 && (
        <Folded title="Colleagues" startsOpen={colleagues.some(({ id }) => value.includes(id))}>
          {choices(colleagues)}
        </Folded>
      )}
      <div>
        <Button size="sm" icon={Plus} onClick={() => setAdding(true)}>
          {forDigest ? 'Add a chat…' : 'Add a chat, webhook or the wall…'}
        </Button>
      </div>
      {isAdding && (
        <DestinationDialog
          onlyChats={forDigest}
          onSaved={(id) => onChange([...value, id])}
          onClose={() => setAdding(false)}
        />
      )}
    </FieldGroup>
  );
}
