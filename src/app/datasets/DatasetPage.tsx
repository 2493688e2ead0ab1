import type { ReactNode } from 'react';

export function DatasetPage({ id }: { id: string }): ReactNode {
  return id;
}
