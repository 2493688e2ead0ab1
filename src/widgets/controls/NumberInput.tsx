import { useEffect, useId, useRef, useState, type ReactNode } from 'react';
import type { NumberFormat } from '../../model/column.ts';
import { formatNumber } from '../../model/format.ts';
import { numberStyleOf, readTypedNumber, writeTypedNumber } from '../../model/typed-number.ts';
import { FieldError } from '../../ui/Field.tsx';
import { TextInput, type TextInputProps } from '../../ui/TextInput.tsx';

const PLACEHOLDERS: Partial<Record<NumberFormat['style'], string>> = {
  percent: 'Percent',
  duration: 'Seconds',
};

interface Rules {
  /** Gives a bare number its unit: with a percent format, 25 is 25%. */
  format?: NumberFormat;
  /** Give both or neither. */
  min?: number;
  max?: number;
  integer?: boolean;
  required?: boolean;
}

type Handled = 'value' | 'onChange' | 'onBlur' | 'onInvalid' | 'ref' | keyof Rules;

interface NumberInputProps extends Rules, Omit<TextInputProps, Handled> {
  value: number | null | undefined;
  /**
   * Called with each acceptable number typed, and with null when the input is emptied. When the
   * text stops being acceptable it is called with the value from before, so no prefix stays saved.
   */
  onChange: (value: number | null) => void;
}

type Reading = { value: number | null; problem?: undefined } | { problem: string };

function read(text: string, { format, min, max, integer, required }: Rules): Reading {
  const bound = (value: number): string =>
    formatNumber(value, format?.style === 'percent' ? format : undefined);
  const range =
    min === undefined || max === undefined ? '' : ` from ${bound(min)} to ${bound(max)}`;
  const noun = format?.style === 'duration' ? 'number of seconds' : 'number';
  const wanted = { problem: `Type a ${integer ? 'whole ' : ''}${noun}${range}.` };
  if (text.trim() === '') return required ? wanted : { value: null };

  const typed = readTypedNumber(text, numberStyleOf(), format);
  const about = (remark: string): Reading => ({ problem: `“${text.trim()}” ${remark}` });
  if (!typed.ok) return range ? wanted : about(typed.reason);
  if (typed.doubt) return about(typed.doubt);
  const { value, unit } = typed;
  const isWhole = Number.isInteger(value) && !unit;
  const fits = value >= (min ?? value) && value <= (max ?? value) && (isWhole || !integer);
  return fits ? { value } : wanted;
}

/** Whether it is on its way to a number, as `-` and `1,000,0` are. */
function isUnfinished(text: string): boolean {
  const isNumber = (it: string): boolean => readTypedNumber(it, numberStyleOf()).ok;
  return !isNumber(text) && ['0', '00'].some((digits) => isNumber(text + digits));
}

interface Draft {
  text: string;
  /** The value when the typing began. */
  before: number | null;
}

/**
 * A number as people type it, in their locale. Text that is not acceptable stays in the input with
 * the reason below it, and keeps a form around it from being sent.
 */
export function NumberInput(props: NumberInputProps): ReactNode {
  const { value = null, onChange, format, min, max, integer, required, ...rest } = props;
  const rules = { format, min, max, integer, required };
  const input = useRef<HTMLInputElement>(null);
  const problemId = useId();
  const [draft, setDraft] = useState<Draft>();
  const [isTyping, setIsTyping] = useState(false);
  const problem = draft && read(draft.text, rules).problem;
  // While it is typed in, the input shows what was typed whatever arrives.
  if (draft && !isTyping && (!problem || value !== draft.before)) setDraft(undefined);
  useEffect(() => input.current?.setCustomValidity(problem ?? ''), [problem]);

  function type(text: string): void {
    const before = draft ? draft.before : value;
    const reading = read(text, rules);
    setDraft({ text, before });
    setIsTyping(true);
    if (reading.problem === undefined) onChange(reading.value);
    else if (!problem && value !== before) onChange(before);
  }

  const shownProblem = isTyping && draft && isUnfinished(draft.text) ? undefined : problem;
  return (
    <>
      <TextInput
        ref={input}
        inputMode={integer ? 'numeric' : 'text'}
        autoComplete="off"
        aria-required={required}
        placeholder={format && PLACEHOLDERS[format.style]}
        {...rest}
        {...(shownProblem && { 'aria-invalid': true, 'aria-describedby': problemId })}
        value={
          draft?.text ?? (value === null ? '' : writeTypedNumber(value, numberStyleOf(), format))
        }
        onChange={({ target }) => type(target.value)}
        onBlur={() => setIsTyping(false)}
        onInvalid={(event) => {
          // In place of the browser's own bubble.
          event.preventDefault();
          event.currentTarget.focus();
          setIsTyping(false);
        }}
      />
      {shownProblem && <FieldError id={problemId}>{shownProblem}</FieldError>}
    </>
  );
}
