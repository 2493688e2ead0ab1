import { useAtom } from 'jotai';
import type { ReactNode } from 'react';
import type { ImportMode } from '../../model/import.ts';
import { Field } from '../../ui/Field.tsx';
import { Select } from '../../ui/Select.tsx';
import type { Choices } from '../imports/choices.ts';
import { wouldFollow } from './follow-link.ts';
import { intervalOptions, type PendingLink } from './sources.ts';

export const MODE_EFFECTS: Record<ImportMode, string> = {
  append: 'Whenever it has changed, all its rows are added again.',
  merge: 'Its changes are merged in, and no row is removed.',
  mirror: 'Its changes are mirrored, removals included.',
  replace: 'Whenever it has changed, it replaces the rows.',
};

/** In the preview of a file that came from a link. */
export function FollowField({ link, choices }: { link: PendingLink; choices: Choices }): ReactNode {
  const [every, setEvery] = useAtom(link.everyAtom);
  if (!wouldFollow(link, choices.datasetId))
    return <p className="muted">This is a copy, which will not follow the link.</p>;
  return (
    <Field
      label="Follow the link"
      hint={MODE_EFFECTS[choices.datasetId ? choices.mode : 'replace']}
    >
      <Select
        value={String(every)}
        options={intervalOptions(every)}
        onChange={(seconds) => setEvery(Number(seconds))}
      />
    </Field>
  );
}
