import type { ReactNode } from 'react';

/** Names the browser's tab for as long as it is rendered. */
export function PageTitle({ children }: { children: string }): ReactNode {
  return <title>{`${children} · Tallywall`}</title>;
}
