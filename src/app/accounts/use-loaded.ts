import { useEffect, useState } from 'react';
import { withRetries } from '../../sync/retry.ts';
import { errorMessage } from '../../ui/error-message.ts';

interface Loaded<Value> {
  value?: Value;
  error?: string;
}

/** Loads something that no stream carries, and again whenever `load` changes or on `reload()`. */
export function useLoaded<Value>(
  load: () => Promise<Value>,
): Loaded<Value> & { reload: () => void } {
  const [loaded, setLoaded] = useState<Loaded<Value>>({});
  const [round, setRound] = useState(0);

  useEffect(() => {
    const left = new AbortController();
    withRetries(load, left.signal).then(
      (value) => left.signal.aborted || setLoaded({ value }),
      (error: unknown) => left.signal.aborted || setLoaded({ error: errorMessage(error) }),
    );
    return () => left.abort();
  }, [load, round]);

  return { ...loaded, reload: () => setRound((last) => last + 1) };
}
