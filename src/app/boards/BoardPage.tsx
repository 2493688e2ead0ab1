import type { ReactNode } from 'react';

export function BoardPage({ id }: { id: string }): ReactNode {
  return id;
}
