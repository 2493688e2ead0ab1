import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Notice } from '../../ui/Notice.tsx';
import { among, destinationsAtom } from './destinations.ts';

/** Who something goes to, and which of them it is not reaching. */
export function Recipients({ ids }: { ids: string[] }): ReactNode {
  const all = among(useAtomValue(destinationsAtom), ids);
  const failing = all.filter(({ problem }) => problem);
  return (
    <>
      <p className="muted">
        {all.length > 0 ? `To: ${all.map(({ name }) => name).join(', ')}` : 'It goes to nobody.'}
      </p>
      {failing[0] && (
        <Notice tone="warning">
          Not reaching {failing.map(({ name }) => name).join(', ')}. {failing[0].problem}{' '}
          <Link href="/settings/alerts">See the destinations</Link>
        </Notice>
      )}
    </>
  );
}
