import type { ReactNode } from 'react';
import { Button } from '../../ui/Button.tsx';
import { Field } from '../../ui/Field.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { TextInput, type TextInputProps } from '../../ui/TextInput.tsx';
import { useSubmission } from '../../ui/use-submission.ts';
import { SHORTEST_PASSWORD } from './auth-call.ts';

/** Reads one of a form's fields by its name. */
export type Entered = (name: string) => string;

interface FormProps {
  submitLabel: string;
  /** The form waits for it, and shows what it throws. What was typed stays. See `Submit`. */
  onSubmit: (entered: Entered, signal: AbortSignal) => Promise<unknown>;
  children?: ReactNode;
}

export function Form({ submitLabel, onSubmit, children }: FormProps): ReactNode {
  const { isBusy, error, submit } = useSubmission();
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(event.currentTarget);
        submit((signal) => onSubmit((name) => (data.get(name) as string | null) ?? '', signal));
      }}
    >
      <Stack gap={4}>
        {children}
        {error && <Notice tone="error">{error}</Notice>}
        <Button type="submit" variant="primary" size="lg" busy={isBusy}>
          {submitLabel}
        </Button>
      </Stack>
    </form>
  );
}

interface InputFieldProps extends TextInputProps {
  label: string;
  name: string;
  hint?: ReactNode;
}

export function InputField({ label, hint, ...input }: InputFieldProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      <TextInput size="lg" required {...input} />
    </Field>
  );
}

type Overrides = Partial<InputFieldProps>;

export function EmailField(props: Overrides): ReactNode {
  return <InputField label="Email" name="email" type="email" autoComplete="email" {...props} />;
}

export function PasswordField(props: Overrides): ReactNode {
  return (
    <InputField
      label="Password"
      name="password"
      type="password"
      autoComplete="current-password"
      {...props}
    />
  );
}

export function NewPasswordField(props: Overrides): ReactNode {
  const hint = `At least ${SHORTEST_PASSWORD} characters.`;
  return <PasswordField label="New password" autoComplete="new-password" hint={hint} {...props} />;
}

export function CodeField(props: Overrides): ReactNode {
  return (
    <InputField
      label="Code"
      name="code"
      inputMode="numeric"
      autoComplete="one-time-code"
      {...props}
    />
  );
}
