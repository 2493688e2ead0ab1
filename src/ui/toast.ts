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

/** Takes a message or anything thrown. */
export function showErrorToast(error: unknown, options: ToastOptions = {}): void {
  toast.error(errorMessage(error), { duration: TIME_TO_ACT_MS, ...options });
}
