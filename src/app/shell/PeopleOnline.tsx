import { atom, useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { AvatarStack, type Person } from '../../ui/Avatar.tsx';
import { Menu, MenuItem, MenuLabel } from '../../ui/Menu.tsx';
import { workspaceIdAtom } from '../accounts/workspace-atoms.ts';
import { peersAtom } from '../presence/peers.ts';
import { userIdAtom } from '../state/session.ts';
import { placeNameAtom, places } from './places.ts';
import styles from './Sidebar.module.css';

interface PersonOnline extends Person {
  path?: string;
  place?: string;
}

/** Each person once, at the place of their newest tab. */
const peopleAtom = atom((get): PersonOnline[] => {
  const workspaceId = get(workspaceIdAtom);
  const paths = new Map(get(places.atom(workspaceId)).map(({ peer, value }) => [peer.key, value]));
  const people = new Map<string, PersonOnline>();
  for (const { key, userId, name } of get(peersAtom(workspaceId))) {
    const path = paths.get(key);
    people.set(userId, { id: userId, name, path, place: path && get(placeNameAtom(path)) });
  }
  people.delete(get(userIdAtom) ?? '');
  return [...people.values()];
});

/** Who else has the workspace open, with a way to join each of them. */
export function PeopleOnline(): ReactNode {
  const people = useAtomValue(peopleAtom);
  const [, navigate] = useLocation();
  if (people.length === 0) return null;

  const trigger = (
    <button type="button" className={styles.peopleButton}>
      <span className="visually-hidden">Online now:</span>
      <AvatarStack label="People online" people={people} />
    </button>
  );
  return (
    <Menu trigger={trigger} align="start">
      <MenuLabel>Online now</MenuLabel>
      {people.map(({ id, name, path = '/', place }) => (
        <MenuItem key={id} disabled={!place} onSelect={() => navigate(path)}>
          {name} {place && <span className="muted">· {place}</span>}
        </MenuItem>
      ))}
    </Menu>
  );
}
