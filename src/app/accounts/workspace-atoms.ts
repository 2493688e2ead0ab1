import { atom, type Atom } from 'jotai';
import { selectAtom } from 'jotai/utils';
import type { WorkspaceEntities } from '../../client/entity-streams.ts';
import type { Role, Workspace } from '../../model/workspace.ts';
import { workspaceStreamAtom } from '../state/atoms.ts';
import { userIdAtom } from '../state/session.ts';

/** The workspace that the app is showing. Pages render only once it has loaded. */
export const workspaceIdAtom = atom('');

export const liveWorkspaceAtom = atom((get) => {
  const id = get(workspaceIdAtom);
  return id ? get(workspaceStreamAtom(id)) : undefined;
});

/** The open workspace's rows of one view, by id. Call it once, outside any component. */
export function workspaceViewAtom<View extends keyof WorkspaceEntities>(
  view: View,
): Atom<WorkspaceEntities[View]> {
  const none = new Map<string, never>();
  return selectAtom(liveWorkspaceAtom, (live) => live?.entities?.[view] ?? none);
}

const workspacesAtom = workspaceViewAtom('workspaces');
export const membersAtom = workspaceViewAtom('members');

export const workspaceAtom = atom((get): Workspace | undefined =>
  get(workspacesAtom).get(get(workspaceIdAtom)),
);

export const membersByUserAtom = atom(
  (get) => new Map([...get(membersAtom).values()].map((member) => [member.user_id, member])),
);

export const ownMemberAtom = atom((get) => get(membersByUserAtom).get(get(userIdAtom) ?? ''));

const roleAtom = atom((get): Role => get(ownMemberAtom)?.role ?? 'viewer');

export const isOwnerAtom = atom((get) => get(roleAtom) === 'owner');
export const canEditAtom = atom((get) => get(roleAtom) !== 'viewer');
