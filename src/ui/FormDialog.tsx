import type { ReactNode } from 'react';
import { Button } from './Button.tsx';
import { Dialog } from './Dialog.tsx';
import { Notice } from './Notice.tsx';
import { Stack } from './Stack.tsx';
import { useSubmission, type Submit } from './use-submission.ts';

interface FormDialogProps {
  title: string;
  description?: ReactNode;
  size?: 'md' | 'lg' | 'wide';
  submitLabel: string;
  /** The dialog waits for it, then closes, or stays open and shows what it threw. */
  onSubmit: Submit;
  /** For a form that leads on to something else, and closes itself. */
  staysOpen?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** The end of a long form is out of sight on a phone. */
function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

export function FormDialog({
  title,
  description,
  size,
  submitLabel,
  onSubmit,
  staysOpen,
  onClose,
  children,
}: FormDialogProps): ReactNode {
  const { isBusy, error, submit, cancel } = useSubmission();

  function close(): void {
    cancel(submitLabel);
    onClose();
  }

  const footer = (
    <>
      <Button onClick={close}>Cancel</Button>
      <Button type="submit" variant="primary" busy={isBusy}>
        {submitLabel}
      </Button>
    </>
  );
  return (
    <Dialog
      sticky
      size={size}
      title={title}
      description={description}
      footer={footer}
      onSubmit={() => submit(onSubmit, staysOpen ? undefined : onClose)}
      onClose={close}
    >
      <Stack gap={4}>
        {children}
        {error && (
          <div ref={reveal}>
            <Notice tone="error">{error}</Notice>
          </div>
        )}
      </Stack>
    </Dialog>
  );
}
