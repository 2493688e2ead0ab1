import type { Import } from '../../model/import.ts';
import { workspaceViewAtom } from '../accounts/workspace-atoms.ts';

export const importsAtom = workspaceViewAtom('imports');

export function titleOf({ mode, source }: Import): string {
  return mode === 'restore' ? `Back to before ${source}` : source;
}
