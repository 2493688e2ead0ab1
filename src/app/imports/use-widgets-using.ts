import { useEffect, useState } from 'react';
import { widgetsUsing } from '../datasets/widgets-using.ts';

/** Names the widgets that use a column. Absent until that is known. */
export function useWidgetsUsing(datasetId: string, columnId: string): string[] | undefined {
  const [names, setNames] = useState<string[]>();
  useEffect(() => {
    widgetsUsing(datasetId, columnId).then(
      (uses) => setNames(uses.map(({ title, boardName }) => `“${title}” on ${boardName}`)),
      () => setNames(undefined),
    );
  }, [datasetId, columnId]);
  return names;
}
