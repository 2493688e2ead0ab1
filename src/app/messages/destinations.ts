import { atom, type Atom } from 'jotai';
import type { Destination, DestinationKind } from '../../model/message.ts';
import { membersByUserAtom, workspaceViewAtom } from '../accounts/workspace-atoms.ts';
import { userIdAtom } from '../state/session.ts';

export const KIND_LABELS: Record<DestinationKind, string> = {
  inbox: 'Inbox',
  email: 'Email',
  slack: 'Slack',
  teams: 'Microsoft Teams',
  discord: 'Discord',
  webhook: 'Webhook',
  wall: 'The wall',
};

const storedAtom = workspaceViewAtom('destinations');

/** With members' own named after them: the person's first, then their colleagues', then the workspace's. */
export const destinationsAtom = atom((get): Destination[] => {
  const [me, members] = [get(userIdAtom), get(membersByUserAtom)];
  const rank = ({ user_id }: Destination): number => (user_id === me ? 0 : user_id ? 1 : 2);
  return [...get(storedAtom).values()]
    .map((it) => {
      if (!it.user_id) return it;
      const whose = it.user_id === me ? 'Your' : `${members.get(it.user_id)?.name}’s`;
      return { ...it, name: `${whose} ${it.kind}` };
    })
    .sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name));
});

function ownAtom(kind: DestinationKind): Atom<Destination | undefined> {
  return atom((get) =>
    [...get(storedAtom).values()].find((it) => it.user_id === get(userIdAtom) && it.kind === kind),
  );
}

export const ownInboxAtom = ownAtom('inbox');
export const ownEmailAtom = ownAtom('email');

/** Those of these ids that still exist. */
export function among(destinations: Destination[], ids: string[]): Destination[] {
  return destinations.filter(({ id }) => ids.includes(id));
}
