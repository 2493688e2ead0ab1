import { useState, type ReactNode } from 'react';
import type { Screen } from '../../model/screen.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { errorMessage } from '../../ui/error-message.ts';
import { Notice } from '../../ui/Notice.tsx';
import { Stack } from '../../ui/Stack.tsx';

export interface ScreenDialogProps {
  screen: Screen;
  onClose: () => void;
}

interface FormDialogProps {
  title: string;
  submitLabel: string;
  /** The dialog waits for it, then closes, or stays open and shows what it threw. */
  onSubmit: () => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

export function FormDialog({
  title,
  submitLabel,
  onSubmit,
  onClose,
  children,
}: FormDialogProps): ReactNode {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();

  function submit(): void {
    if (busy) return;
    setBusy(true);
    onSubmit().then(onClose, (thrown: unknown) => {
      setError(errorMessage(thrown));
      setBusy(false);
    });
  }

  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary" busy={busy}>
        {submitLabel}
      </Button>
    </>
  );
  return (
    <Dialog sticky title={title} footer={footer} onSubmit={submit} onClose={onClose}>
      <Stack gap={4}>
        {children}
        {error && <Notice tone="error">{error}</Notice>}
      </Stack>
    </Dialog>
  );
}
