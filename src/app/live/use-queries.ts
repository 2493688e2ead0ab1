import { atom, useAtomValue } from 'jotai';
import { useEffect, useMemo } from 'react';
import type { Query } from '../../model/query.ts';
import type { QueryProblem, ResultOf } from '../../model/result.ts';
import type { Queries } from './dataset-host.ts';
import { openDatasets } from './datasets.ts';
import type { Answer } from './open-dataset.ts';

let lastWatcherId = 0;

/**
 * Keeps some named queries answered; they are compared by value. The answer is absent until the
 * dataset has loaded. When the queries change the last answer stays until the new one is in, with
 * `isCurrent` false, so nothing blinks.
 */
export function useQueries(
  datasetId: string | null | undefined,
  queries: Queries,
): (Answer & { isCurrent: boolean }) | undefined {
  const signature = JSON.stringify(queries);
  const asked = useMemo(() => JSON.parse(signature) as Queries, [signature]);
  // One per dataset, so that an answer about another is never shown.
  const watcher = useMemo(
    () => ({ datasetId, id: ++lastWatcherId, answerAtom: atom<Answer | undefined>(undefined) }),
    [datasetId],
  );
  const { id, answerAtom } = watcher;

  useEffect(() => {
    if (!datasetId) return undefined;
    const [dataset, release] = openDatasets.hold(datasetId);
    return () => {
      dataset.unwatch(id);
      release();
    };
  }, [datasetId, id]);

  useEffect(() => {
    if (datasetId) openDatasets.get(datasetId)?.watch({ id, queries: asked, answerAtom });
  }, [datasetId, id, asked, answerAtom]);

  const answer = useAtomValue(answerAtom);
  return useMemo(
    () => answer && { ...answer, isCurrent: answer.queries === asked },
    [answer, asked],
  );
}

export function useQuery<Q extends Query>(
  datasetId: string | null | undefined,
  query: Q,
): ResultOf<Q> | QueryProblem | undefined {
  const answer = useQueries(datasetId, { query });
  return answer?.results.query as ResultOf<Q> | QueryProblem | undefined;
}
