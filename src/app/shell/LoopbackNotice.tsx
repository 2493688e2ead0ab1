import type { ReactNode } from 'react';
import { Notice } from '../../ui/Notice.tsx';

/** Goes beside a link that is meant for other people. */
export function LoopbackNotice(): ReactNode {
  if (!['localhost', '127.0.0.1', '[::1]'].includes(location.hostname)) return null;
  return (
    <Notice>
      This address works only on this computer. For others to reach it, start Tallywall with{' '}
      <code>--host</code> and open the address that it prints.
    </Notice>
  );
}
