import type { ReactNode } from 'react';

export function ImportLayer({ children }: { children: ReactNode }): ReactNode {
  return children;
}
