import { skipToken, useQuery } from '@tanstack/react-query';
import type { Remote } from 'comlink';
import { useEffect, useId } from 'react';
import { sendStoredRows } from './stored-rows.ts';
import type { ImportHost } from './worker/import-host.ts';
import { ImportWorker } from './worker/import-worker.ts';

async function workerWithRows(datasetId: string, signal: AbortSignal): Promise<ImportWorker> {
  const worker = new ImportWorker();
  signal.addEventListener('abort', () => worker.end());
  try {
    await sendStoredRows(worker, datasetId);
    return worker;
  } catch (error) {
    worker.end();
    throw error;
  }
}

/**
 * Asks a worker that has a dataset's rows, again whenever `about` changes.
 * There is no answer while the latest question is open.
 */
export function useAnswerAboutRows<Answer>(
  datasetId: string,
  about: unknown,
  question: (host: Remote<ImportHost>) => Promise<Answer>,
): { answer: Answer | undefined; error: Error | null } {
  // The worker ends with its component, so no other may share it.
  const workerKey = ['worker with rows', datasetId, useId()];
  const { data: worker, error: loadError } = useQuery({
    queryKey: workerKey,
    queryFn: ({ signal }) => workerWithRows(datasetId, signal),
  });
  useEffect(() => () => worker?.end(), [worker]);

  const { data: answer, error } = useQuery({
    queryKey: [...workerKey, about],
    queryFn: worker ? () => worker.ask(question) : skipToken,
  });
  return { answer, error: loadError ?? error };
}
