import type { ReactNode } from 'react';
import type { Screen } from '../../model/screen.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { useSubmission, type Submit } from '../../ui/use-submission.ts';

export interface ScreenDialogProps {
  screen: Screen;
  onClose: () => void;
}

interface FormDialogProps {
  title: string;
  size?: 'md' | 'wide';
  submitLabel: string;
  /** The dialog waits for it, then closes, or stays open and shows what it threw. */
  onSubmit: Submit;
  onClose: () => void;
  children: ReactNode;
}

/** The end of a long form is out of sight on a phone. */
function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

export function FormDialog({
  title,
  size,
  submitLabel,
  onSubmit,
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
      footer={footer}
      onSubmit={() => submit(onSubmit, onClose)}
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
