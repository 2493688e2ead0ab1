import { atom, useAtomValue } from 'jotai';
import { useMemo } from 'react';
import { useRoute } from 'wouter';
import { boardStreamAtom } from '../state/atoms.ts';

/** The datasets that the open page shows. */
export function usePageDatasets(): string[] {
  const boardId = useRoute('/boards/:id')[1]?.id;
  const datasetId = useRoute('/datasets/:id')[1]?.id;
  const widgets = useAtomValue(
    useMemo(
      () => atom((get) => (boardId ? get(boardStreamAtom(boardId)).entities?.widgets : undefined)),
      [boardId],
    ),
  );
  if (datasetId) return [datasetId];
  return [...new Set([...(widgets?.values() ?? [])].flatMap((it) => it.dataset_id ?? []))];
}
