import type { Remote } from 'comlink';
import { useEffect, useEffectEvent, useState } from 'react';
import type { ImportHost, TablePreview } from '../worker/import-host.ts';
import type { Review } from './review.ts';

/**
 * Asks the worker about the file, again for each reading and whenever `about` changes (compared by
 * value). The last answer stays until the next comes, so that nothing jumps.
 */
export function useFileAnswer<Answer>(
  { review, table }: { review: Review; table: TablePreview },
  about: unknown,
  question: (host: Remote<ImportHost>) => Promise<Answer>,
): Answer | undefined {
  const [answer, setAnswer] = useState<Answer>();
  const signature = JSON.stringify(about);
  const ask = useEffectEvent(() => review.worker.ask(question));

  useEffect(() => {
    let isCurrent = true;
    ask().then(
      (found) => isCurrent && setAnswer(found),
      () => isCurrent && setAnswer(undefined),
    );
    return () => {
      isCurrent = false;
    };
  }, [table, signature]);
  return answer;
}
