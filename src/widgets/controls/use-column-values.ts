import { useEffect, useEffectEvent, useState } from 'react';
import type { ColumnId } from '../../model/column.ts';
import type { Cell } from '../../model/row.ts';
import type { LoadValues } from '../contract.ts';

/** Suggestions only: when they cannot be loaded, people can still type a value. */
export function useColumnValues(
  loadValues: LoadValues | undefined,
  column: ColumnId,
  search: string,
): Cell[] {
  const [loaded, setLoaded] = useState<{ column: ColumnId; values: Cell[] }>();
  const load = useEffectEvent(
    async (id: ColumnId, text: string) => (await loadValues?.(id, text)) ?? [],
  );
  useEffect(() => {
    let current = true;
    void load(column, search)
      .catch(() => [])
      .then((values) => current && setLoaded({ column, values }));
    return () => {
      current = false;
    };
  }, [column, search]);
  return loaded?.column === column ? loaded.values : [];
}
