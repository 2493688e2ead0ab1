import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import { personColour } from '../../../ui/colour-slot.ts';
import { Notice } from '../../../ui/Notice.tsx';
import { userIdAtom } from '../../state/session.ts';
import { focuses } from './signals.ts';
import styles from './together.module.css';

interface Props {
  boardId: string;
  widgetId: string;
}

const names = new Intl.ListFormat('en');

/** "Grace is editing", in the colour of the first of them. */
function useEditors({ boardId, widgetId }: Props): { text: string; colour: string } | undefined {
  const ownId = useAtomValue(userIdAtom);
  const people = new Map(
    useAtomValue(focuses.atom(boardId))
      .filter(({ peer, value }) => value === widgetId && peer.userId !== ownId)
      .map(({ peer }) => [peer.userId, peer.name]),
  );
  const [first] = people.keys();
  if (!first) return undefined;
  const text = `${names.format(people.values())} ${people.size > 1 ? 'are' : 'is'} editing`;
  return { text, colour: personColour(first) };
}

/** Rings a widget that someone else has open or is moving. */
export function WhoIsEditing(props: Props): ReactNode {
  const editors = useEditors(props);
  return (
    editors && (
      <div className={styles.ring} style={{ color: editors.colour }} data-chrome>
        <span className={styles.name} style={{ background: editors.colour }}>
          {editors.text}
        </span>
      </div>
    )
  );
}

export function AlsoEditing(props: Props): ReactNode {
  const editors = useEditors(props);
  return editors && <Notice>{editors.text} this widget too.</Notice>;
}
