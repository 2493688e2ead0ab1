import { useState, type ReactNode } from 'react';
import { Button } from './Button.tsx';
import { Dialog } from './Dialog.tsx';
import { errorMessage } from './error-message.ts';
import { Notice } from './Notice.tsx';
import { Stack } from './Stack.tsx';

interface ConfirmDialogProps {
  open?: boolean;
  title: string;
  /** Names the action: "Delete dataset". */
  confirmLabel: string;
  danger?: boolean;
  /** The dialog waits for it, then closes, or stays open and shows what it threw. */
  onConfirm: () => unknown;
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
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();

  async function confirm(): Promise<void> {
    setBusy(true);
    try {
      await onConfirm();
      onClose();
    } catch (thrown) {
      setError(errorMessage(thrown));
    }
    setBusy(false);
  }

  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant={danger ? 'danger' : 'primary'} busy={busy} onClick={() => void confirm()}>
        {confirmLabel}
      </Button>
    </>
  );
  return (
    <Dialog role="alertdialog" size="sm" title={title} onClose={onClose} footer={footer}>
      <Stack>
        <div className="muted">{children}</div>
        {error && <Notice tone="error">{error}</Notice>}
      </Stack>
    </Dialog>
  );
}
