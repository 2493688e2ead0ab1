import { useEffect, useRef, useState } from 'react';
import { errorMessage } from './error-message.ts';
import { showErrorToast } from './toast.ts';

/** What a form does when it is sent. It must give `signal` to each request that it makes. */
export type Submit = (signal: AbortSignal) => unknown;

export interface Submission {
  isBusy: boolean;
  /** What the last try threw, in words. */
  error: string | undefined;
  /** Does nothing while busy. `onDone` follows unless the work failed or was cancelled. */
  submit: (work: Submit, onDone?: () => void) => void;
  /** For a Cancel button. If the server had acted already, the person hears so under this name. */
  cancel: (action: string) => void;
}

interface Attempt {
  controller: AbortController;
  cancelledAs?: string;
}

/** Runs a form's work, and gives it up when the form goes, so that it cannot happen later. */
export function useSubmission(): Submission {
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  const running = useRef<Attempt>(undefined);
  useEffect(() => () => running.current?.controller.abort(), []);

  async function run(work: Submit, onDone?: () => void): Promise<void> {
    const attempt: Attempt = (running.current = { controller: new AbortController() });
    const { signal } = attempt.controller;
    setBusy(true);
    setError(undefined);
    try {
      await work(signal);
      if (attempt.cancelledAs) showErrorToast(`It was too late to cancel “${attempt.cancelledAs}”`);
      else onDone?.();
    } catch (thrown) {
      if (!signal.aborted) setError(errorMessage(thrown));
    }
    running.current = undefined;
    setBusy(false);
  }

  return {
    isBusy,
    error,
    submit(work, onDone) {
      if (!running.current) void run(work, onDone);
    },
    cancel(action) {
      if (!running.current) return;
      running.current.cancelledAs = action;
      running.current.controller.abort();
    },
  };
}
