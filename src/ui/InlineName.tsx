import clsx from 'clsx';
import { useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import styles from './InlineName.module.css';

interface InlineNameProps {
  value: string;
  /** Names the input: "Board name". */
  label: string;
  /** Called on Enter or blur with trimmed text, unless that is empty or was left as it was. */
  onRename: (name: string) => void;
  readOnly?: boolean;
  maxLength?: number;
  className?: string;
}

/** Text that turns into an input when clicked. It takes its font from its parent. */
export function InlineName({
  value,
  label,
  onRename,
  readOnly,
  maxLength = 120,
  className,
}: InlineNameProps): ReactNode {
  const [edit, setEdit] = useState<{ original: string; text: string }>();
  const button = useRef<HTMLButtonElement>(null);
  const cancelled = useRef(false);

  if (readOnly) return <span className={className}>{value}</span>;
  if (!edit) {
    return (
      <button
        ref={button}
        type="button"
        title="Rename"
        className={clsx(styles.name, 'truncate', className)}
        onClick={() => setEdit({ original: value, text: value })}
      >
        {value}
      </button>
    );
  }

  const finish = (): void => {
    const name = edit.text.trim();
    if (!cancelled.current && name && name !== edit.original) onRename(name);
    cancelled.current = false;
    setEdit(undefined);
  };

  const finishByKey = (event: KeyboardEvent<HTMLInputElement>): void => {
    if (event.nativeEvent.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return;
    event.preventDefault();
    cancelled.current = event.key === 'Escape';
    flushSync(() => event.currentTarget.blur());
    button.current?.focus();
  };

  return (
    <input
      ref={selectAll}
      aria-label={label}
      className={clsx(styles.name, styles.input, className)}
      value={edit.text}
      size={Math.max(edit.text.length, 8)}
      maxLength={maxLength}
      onChange={(event) => setEdit({ ...edit, text: event.target.value })}
      onBlur={finish}
      onKeyDown={finishByKey}
    />
  );
}

function selectAll(input: HTMLInputElement | null): void {
  input?.focus();
  input?.select();
}
