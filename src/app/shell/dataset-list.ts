import { atom } from 'jotai';
import { datasetsAtom } from '../datasets/dataset-atoms.ts';

const byName = new Intl.Collator(undefined, { numeric: true });

export const datasetListAtom = atom((get) =>
  [...get(datasetsAtom).values()].toSorted((a, b) => byName.compare(a.name, b.name)),
);
