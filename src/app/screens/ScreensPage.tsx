import type { ReactNode } from 'react';

export function ScreensPage(): ReactNode {
  return null;
}
