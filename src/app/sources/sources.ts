import { atom, type PrimitiveAtom } from 'jotai';
import { formatDuration } from '../../model/format.ts';
import type { Link, Source } from '../../model/source.ts';
import type { Option } from '../../ui/Select.tsx';
import { workspaceViewAtom } from '../accounts/workspace-atoms.ts';

const INTERVALS = new Map([
  [60, 'Every minute'],
  [300, 'Every 5 minutes'],
  [900, 'Every 15 minutes'],
  [3600, 'Every hour'],
  [6 * 3600, 'Every 6 hours'],
  [86_400, 'Every day'],
  [7 * 86_400, 'Every week'],
]);
export const USUAL_INTERVAL = 900;

const storedAtom = workspaceViewAtom('sources');

export const sourcesAtom = atom((get): Source[] =>
  [...get(storedAtom).values()].sort((a, b) => (a.part ?? '').localeCompare(b.part ?? '')),
);

/** As `save_source` takes a link: null takes a field away, and what is absent stays. */
export type LinkFields = { [Key in keyof Link]?: Link[Key] | null };

/** The link that a file in preview came from, which its dataset is to follow once it is imported. */
export interface PendingLink {
  fields: LinkFields;
  /** The one that is being changed or looked at, whose secrets hold unless the address changes. */
  source?: Source;
  fingerprint: string;
  everyAtom: PrimitiveAtom<number>;
}

export function intervalOptions(present: number): Option[] {
  return [...new Set([...INTERVALS.keys(), present])]
    .sort((a, b) => a - b)
    .map((seconds) => ({
      value: String(seconds),
      label: INTERVALS.get(seconds) ?? `Every ${formatDuration(seconds)}`,
    }));
}
