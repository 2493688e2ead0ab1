import clsx from 'clsx';
import { CircleAlert } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { FieldContext } from './field-context.ts';
import styles from './Field.module.css';

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: ReactNode;
  className?: string;
  /** One control, which takes the label and description by itself. */
  children: ReactNode;
}

export function Field({ label, hint, error, className, children }: FieldProps): ReactNode {
  const id = useId();
  const noteId = error || hint ? `${id}-note` : undefined;
  return (
    <div className={clsx(styles.field, className)}>
      <label htmlFor={id} className={styles.label}>
        {label}
      </label>
      <FieldContext
        value={{ id, 'aria-describedby': noteId, 'aria-invalid': error ? true : undefined }}
      >
        {children}
      </FieldContext>
      {error && <FieldError id={noteId}>{error}</FieldError>}
      {!error && hint && (
        <p id={noteId} className={styles.hint}>
          {hint}
        </p>
      )}
    </div>
  );
}

/** Why the control above it is wrong. */
export function FieldError({ id, children }: { id?: string; children: ReactNode }): ReactNode {
  return (
    <p id={id} role="alert" className={styles.error}>
      <CircleAlert aria-hidden />
      {children}
    </p>
  );
}

/** One label over several controls, each of which has an `aria-label` of its own. */
export function FieldGroup({
  label,
  hint,
  className,
  children,
}: Omit<FieldProps, 'error'>): ReactNode {
  const id = useId();
  return (
    <div role="group" aria-labelledby={id} className={clsx(styles.field, className)}>
      <span id={id} className={styles.label}>
        {label}
      </span>
      {children}
      {hint && <p className={styles.hint}>{hint}</p>}
    </div>
  );
}
