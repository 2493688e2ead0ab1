import type { ReactNode } from 'react';

export function Wall(): ReactNode {
  return null;
}
