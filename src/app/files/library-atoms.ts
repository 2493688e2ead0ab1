import { atom } from 'jotai';
import { workspaceViewAtom } from '../accounts/workspace-atoms.ts';

export const filesAtom = workspaceViewAtom('files');

/** The folder that the library's page is showing, which is where a drop on it goes. */
export const openFolderAtom = atom('');
