import { atom, type Atom } from 'jotai';
import { atomFamily } from 'jotai-family';
import type { Column } from '../../../model/column.ts';
import { liveDatasetAtom } from '../../live/datasets.ts';

/**
 * Undefined while the dataset loads, and null if there is none. Unlike the dataset's own atom,
 * this stays as it is while rows change.
 */
export const columnsAtom: (datasetId: string | null) => Atom<Column[] | null | undefined> =
  atomFamily((datasetId: string | null) =>
    atom((get) => {
      const live = datasetId ? get(liveDatasetAtom(datasetId)) : undefined;
      return !live || live.status === 'gone' ? null : live.dataset?.columns;
    }),
  );
