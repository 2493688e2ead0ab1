import { atom, type Atom } from 'jotai';
import { atomFamily } from 'jotai-family';
import type { Column } from '../../model/column.ts';
import { withInferredTypes } from '../../model/formula/check.ts';
import { readMetrics, type ListedMetric } from '../../model/metric.ts';
import { datasetsAtom } from './dataset-atoms.ts';

/** A dataset's columns as its workspace lists them, so that editing need not wait for its rows. */
export const listedColumnsAtom: (id: string | null) => Atom<Column[] | undefined> = atomFamily(
  (id: string | null) => {
    const storedAtom = atom((get) => get(datasetsAtom).get(id ?? '')?.columns);
    return atom((get) => {
      const stored = get(storedAtom);
      return stored && withInferredTypes(stored);
    });
  },
);

export const listedMetricsAtom: (id: string | null) => Atom<ListedMetric[]> = atomFamily(
  (id: string | null) => {
    const storedAtom = atom((get) => get(datasetsAtom).get(id ?? '')?.metrics);
    return atom((get) => readMetrics(get(storedAtom)));
  },
);
