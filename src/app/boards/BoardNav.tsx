import type { ReactNode } from 'react';

export function BoardNav(): ReactNode {
  return null;
}
