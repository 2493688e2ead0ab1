import { toast } from 'sonner';
import { errorMessage } from './error-message.ts';

interface ToastOptions {
  description?: string;
  action?: { label: string; onClick: () => void };
  /** A later toast with the same id replaces this one. */
  id?: string;
}

const TIME_TO_ACT_MS = 10_000;

export function showToast(message: string, options: ToastOptions = {}): void {
  toast(message, { duration: options.action && TIME_TO_ACT_MS, ...options });
}

export function showUndoToast(message: string, undo: () => void): void {
  showToast(message, { action: { label: 'Undo', onClick: undo } });
}

/** An error that holds something of the person's. A lasting one stays until they deal with it. */
export function showHoldingToast(
  message: string,
  { isLasting, onGone, ...options }: ToastOptions & { isLasting: boolean; onGone: () => void },
): void {
  toast.error(message, {
    duration: isLasting ? Infinity : TIME_TO_ACT_MS,
    cancel: isLasting ? { label: 'Discard', onClick: onGone } : undefined,
    onDismiss: onGone,
    onAutoClose: onGone,
    ...options,
  });
}

/** Takes a message or anything thrown. */
export function showErrorToast(error: unknown, options: ToastOptions = {}): void {
  toast.error(errorMessage(error), { duration: TIME_TO_ACT_MS, ...options });
}
