import { useState, type ReactNode } from 'react';
import { TextInput } from '../../../ui/TextInput.tsx';
import styles from './settings.module.css';

interface NameInputProps {
  label: string;
  value: string;
  disabled?: boolean;
  /** Called on Enter or blur, unless the text is empty or was left as it was. */
  onRename: (name: string) => void;
}

export function NameInput({ label, value, disabled, onRename }: NameInputProps): ReactNode {
  const [draft, setDraft] = useState<string>();

  function finish(): void {
    const name = draft?.trim();
    if (name && name !== value) onRename(name);
    setDraft(undefined);
  }

  return (
    <TextInput
      aria-label={label}
      className={styles.control}
      value={draft ?? value}
      maxLength={100}
      disabled={disabled}
      onChange={({ target }) => setDraft(target.value)}
      onBlur={finish}
      onKeyDown={({ key, nativeEvent }) => {
        if (key === 'Enter' && !nativeEvent.isComposing) finish();
        if (key === 'Escape') setDraft(undefined);
      }}
    />
  );
}
