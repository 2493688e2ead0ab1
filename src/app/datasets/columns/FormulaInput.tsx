import { useId, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import type { Column, ColumnId } from '../../../model/column.ts';
import { callAtCaret, completeFormula, type Completion } from '../../../model/formula/complete.ts';
import type { FormulaProblem } from '../../../model/formula/syntax.ts';
import { Field } from '../../../ui/Field.tsx';
import { TextArea } from '../../../ui/TextArea.tsx';
import styles from './Formula.module.css';

const HINT = 'Name columns in brackets, as in IF([Amount] > 100, "Large", "Small").';

interface FormulaInputProps {
  value: string;
  columns: Column[];
  /** The column that the formula is for, which it cannot use. */
  self: ColumnId | undefined;
  hint?: string;
  problem: FormulaProblem | undefined;
  onChange: (value: string) => void;
}

function keepInView(option: HTMLElement | null): void {
  option?.scrollIntoView({ block: 'nearest' });
}

/** Offers what could be written at the caret, and underlines the spot that a problem names. */
export function FormulaInput({
  value,
  columns,
  self,
  hint = HINT,
  problem,
  onChange,
}: FormulaInputProps): ReactNode {
  const listId = useId();
  const input = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState(value.length);
  const [chosen, setChosen] = useState<number>();
  const { start, end, options } = completeFormula(value, caret, columns, self);
  const call = callAtCaret(value, caret);
  // Until something is typed or an arrow is pressed, Tab and Enter keep their usual meaning.
  const active = chosen ?? (caret > start && caret >= end - 1 && problem ? 0 : -1);

  // A name that is being completed is not yet a mistake.
  const shown = options[active] ? undefined : problem;

  function accept({ insert }: Completion): void {
    const after = start + insert.length;
    flushSync(() => {
      onChange(value.slice(0, start) + insert + value.slice(end));
      setCaret(after);
      setChosen(undefined);
    });
    input.current?.focus();
    input.current?.setSelectionRange(after, after);
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    const { key, shiftKey } = event;
    const option = options[active];
    if (shiftKey || event.nativeEvent.isComposing) return;
    if (key === 'ArrowDown' && options.length > 0) setChosen((active + 1) % options.length);
    else if (key === 'ArrowUp' && option) setChosen(active - 1);
    else if ((key === 'Enter' || key === 'Tab') && option) accept(option);
    else if (key === 'Enter') event.currentTarget.form?.requestSubmit();
    else return;
    event.preventDefault();
  }

  return (
    <>
      <Field label="Formula" error={shown?.message} hint={hint}>
        <div className={styles.editor}>
          <div aria-hidden className={styles.mirror}>
            {shown ? (
              <>
                {value.slice(0, shown.start)}
                <mark>{value.slice(shown.start, shown.end) || ' '}</mark>
                {value.slice(shown.end)}
              </>
            ) : (
              value
            )}{' '}
          </div>
          <TextArea
            ref={input}
            rows={2}
            spellCheck={false}
            autoCapitalize="off"
            aria-autocomplete="list"
            aria-controls={options.length > 0 ? listId : undefined}
            aria-activedescendant={options[active] && `${listId}-${active}`}
            value={value}
            onChange={({ target }) => {
              onChange(target.value);
              setCaret(target.selectionStart);
              setChosen(undefined);
            }}
            onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
            onKeyDown={onKeyDown}
          />
        </div>
      </Field>
      <div className={styles.assistant}>
        {options.length > 0 && (
          <div
            id={listId}
            role="listbox"
            aria-label="Columns and functions"
            className={styles.options}
          >
            {options.map((option, index) => (
              <button
                key={`${option.kind} ${option.label}`}
                ref={index === active ? keepInView : undefined}
                id={`${listId}-${index}`}
                type="button"
                role="option"
                tabIndex={index === 0 ? 0 : -1}
                aria-selected={index === active}
                onClick={() => accept(option)}
              >
                <code className="truncate">
                  {option.kind === 'column' ? option.insert : option.label}
                </code>
                <span className="truncate">{option.help ?? option.detail}</span>
              </button>
            ))}
          </div>
        )}
        <p className={styles.help}>
          {call ? (
            <>
              <code>{call.signature}</code> {call.help}
            </>
          ) : (
            'Type a name, or [ for a column. Tab completes it.'
          )}
        </p>
      </div>
    </>
  );
}
