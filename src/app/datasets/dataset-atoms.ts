import { workspaceViewAtom } from '../accounts/workspace-atoms.ts';

/** As the workspace lists them; `liveDatasetAtom` is more current about one that is open. */
export const datasetsAtom = workspaceViewAtom('datasets');
