import { atom } from 'jotai';
import { workspaceViewAtom } from '../accounts/workspace-atoms.ts';

export const boardsAtom = workspaceViewAtom('boards');
export const deletedBoardsAtom = workspaceViewAtom('deleted_boards');

export const boardsByNameAtom = atom((get) =>
  [...get(boardsAtom).values()].toSorted(
    (a, b) =>
      a.name.localeCompare(b.name, undefined, { numeric: true }) ||
      a.created_at.localeCompare(b.created_at),
  ),
);
