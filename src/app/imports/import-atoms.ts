import { workspaceViewAtom } from '../accounts/workspace-atoms.ts';

export const importsAtom = workspaceViewAtom('imports');
