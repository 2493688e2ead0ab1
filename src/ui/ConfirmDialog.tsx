import type { ReactNode } from 'react';
import { Button } from './Button.tsx';
import { Dialog } from './Dialog.tsx';
import { Notice } from './Notice.tsx';
import { Stack } from './Stack.tsx';
import { useSubmission, type Submit } from './use-submission.ts';

interface ConfirmDialogProps {
  open?: boolean;
  title: string;
  /** Names the action: "Delete dataset". */
  confirmLabel: string;
  danger?: boolean;
  /** The dialog waits for it, then closes, or stays open and shows what it threw. */
  onConfirm: Submit;
  onClose: () => void;
  children?: ReactNode;
}

export function ConfirmDialog({ open = true, ...rest }: ConfirmDialogProps): ReactNode {
  return open && <OpenConfirmDialog {...rest} />;
}

function OpenConfirmDialog({
  title,
  confirmLabel,
  danger,
  onConfirm,
  onClose,
  children,
}: ConfirmDialogProps): ReactNode {
  const { isBusy, error, submit, cancel } = useSubmission();

  function close(): void {
    cancel(confirmLabel);
    onClose();
  }

  const footer = (
    <>
      <Button onClick={close}>Cancel</Button>
      <Button
        variant={danger ? 'danger' : 'primary'}
        busy={isBusy}
        onClick={() => submit(onConfirm, onClose)}
      >
        {confirmLabel}
      </Button>
    </>
  );
  return (
    <Dialog role="alertdialog" size="sm" title={title} onClose={close} footer={footer}>
      <Stack>
        <div className="muted">{children}</div>
        {error && <Notice tone="error">{error}</Notice>}
      </Stack>
    </Dialog>
  );
}
