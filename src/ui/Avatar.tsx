import type { ReactNode } from 'react';
import styles from './Avatar.module.css';
import { personColour } from './colour-slot.ts';
import { Tooltip } from './Tooltip.tsx';

export interface Person {
  id: string;
  name: string;
}

type Size = 'sm' | 'md' | 'lg';

function initials(name: string): string {
  const words = name.replace(/@.*/, '').match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}']*/gu) ?? ['?'];
  return words
    .slice(0, 2)
    .map((word) => Array.from(word)[0])
    .join('')
    .toUpperCase();
}

export function Avatar({ person, size }: { person: Person; size?: Size }): ReactNode {
  return (
    <Tooltip content={person.name}>
      <span
        role="img"
        aria-label={person.name}
        className={styles.avatar}
        data-size={size}
        style={{ background: personColour(person.id) }}
      >
        {initials(person.name)}
      </span>
    </Tooltip>
  );
}

interface AvatarStackProps {
  people: readonly Person[];
  /** The group's accessible name. */
  label: string;
  max?: number;
  size?: Size;
}

export function AvatarStack({ people, label, max = 4, size }: AvatarStackProps): ReactNode {
  const rest = people.slice(max);
  const restNames = rest.map((person) => person.name).join(', ');
  return (
    <span role="group" aria-label={label} className={styles.stack}>
      {people.slice(0, max).map((person) => (
        <Avatar key={person.id} person={person} size={size} />
      ))}
      {rest.length > 0 && (
        <Tooltip content={restNames}>
          <span role="img" aria-label={restNames} className={styles.more} data-size={size}>
            +{rest.length}
          </span>
        </Tooltip>
      )}
    </span>
  );
}
