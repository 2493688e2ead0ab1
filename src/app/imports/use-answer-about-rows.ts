import type { Remote } from 'comlink';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { errorMessage } from '../../ui/error-message.ts';
import { sendStoredRows } from './stored-rows.ts';
import type { ImportHost } from './worker/import-host.ts';
import { ImportWorker } from './worker/import-worker.ts';

interface Outcome<Answer> {
  answer?: Answer;
  error?: string;
}

/**
 * Asks a worker that has a dataset's rows, again whenever `about` changes (compared by value).
 * There is no answer while the latest question is open.
 */
export function useAnswerAboutRows<Answer>(
  datasetId: string,
  about: unknown,
  question: (host: Remote<ImportHost>) => Promise<Answer>,
): Outcome<Answer> {
  const loaded = useRef<Promise<ImportWorker>>(undefined);
  const [outcome, setOutcome] = useState<Outcome<Answer> & { signature: string }>();
  const signature = JSON.stringify([datasetId, about]);
  const ask = useEffectEvent(async () => (await loaded.current)?.ask(question));

  useEffect(() => {
    const worker = new ImportWorker();
    loaded.current = sendStoredRows(worker, datasetId).then(() => worker);
    return () => worker.end();
  }, [datasetId]);

  useEffect(() => {
    let isCurrent = true;
    ask().then(
      (answer) => isCurrent && setOutcome({ signature, answer }),
      (error: unknown) => isCurrent && setOutcome({ signature, error: errorMessage(error) }),
    );
    return () => {
      isCurrent = false;
    };
  }, [signature]);

  return outcome?.signature === signature ? outcome : {};
}
