import { useAtom, useAtomValue } from 'jotai';
import { Presentation as Icon, X } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode, type RefObject } from 'react';
import { useLocation } from 'wouter';
import { Button } from '../../ui/Button.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { showToast } from '../../ui/toast.ts';
import { canEditAtom, workspaceIdAtom } from '../accounts/workspace-atoms.ts';
import { boardsAtom } from '../boards/board-atoms.ts';
import type { PeerValue } from '../presence/peer-signal.ts';
import { places } from '../shell/places.ts';
import { store } from '../state/store.ts';
import {
  followedAtom,
  ownPresentationAtom,
  presentations,
  presenterAtom,
  type Presentation,
} from './presentation.ts';
import styles from './presenting.module.css';
import { ScreenChoice } from './ScreenChoice.tsx';

const INPUTS = ['pointerdown', 'wheel', 'keydown', 'popstate'];
/** Switching to the call's window is not leaving the presentation. */
const MODIFIERS = ['Alt', 'Control', 'Meta', 'Shift'];

/** Above every page, while anyone in the workspace is presenting. */
export function PresentationBar(): ReactNode {
  const workspace = useAtomValue(workspaceIdAtom);
  const [own, present] = useAtom(ownPresentationAtom);
  const other = useAtomValue(presenterAtom);
  const canEdit = useAtomValue(canEditAtom);

  useEffect(() => presentations.share(workspace, own ?? null), [workspace, own]);
  useEffect(
    () => () => {
      presentations.share(workspace, null);
      store.set(ownPresentationAtom, undefined);
    },
    [workspace],
  );
  const successor =
    own && other && other.value.startedAt > own.startedAt ? other.peer.name : undefined;
  useEffect(() => {
    if (!successor) return;
    present(undefined);
    showToast(`${successor} has taken over presenting.`);
  }, [successor, present]);

  if (!own) return other && <Invitation key={other.value.startedAt} presenter={other} />;
  return (
    <Bar>
      <p className="truncate">You are presenting</p>
      {canEdit && <ScreenChoice />}
      <Button size="sm" onClick={() => present(undefined)}>
        Stop
      </Button>
    </Bar>
  );
}

function Bar({
  ref,
  children,
}: {
  ref?: RefObject<HTMLElement | null>;
  children: ReactNode;
}): ReactNode {
  return (
    <section ref={ref} aria-label="Presentation" aria-live="polite" className={styles.bar}>
      <Icon aria-hidden />
      {children}
    </section>
  );
}

function Invitation({
  presenter: { peer, value },
}: {
  presenter: PeerValue<Presentation>;
}): ReactNode {
  const [followed, follow] = useAtom(followedAtom);
  const [path, navigate] = useLocation();
  const boardName = useAtomValue(boardsAtom).get(value.board)?.name;
  const [hasFollowed, setHasFollowed] = useState(false);
  const [isDismissed, setDismissed] = useState(false);
  const bar = useRef<HTMLElement>(null);
  const isFollowing = followed === value.startedAt;
  if (isFollowing && !hasFollowed) setHasFollowed(true);

  const wanted = `/boards/${value.board}`;
  const isElsewhere = useAtomValue(places.atom(useAtomValue(workspaceIdAtom))).some(
    (it) => it.peer.key === peer.key && !it.value.startsWith('/boards/'),
  );
  useEffect(() => {
    if (isFollowing && path !== wanted) navigate(wanted);
  }, [isFollowing, path, wanted, navigate]);

  useEffect(() => {
    if (!isFollowing) return undefined;
    const left = new AbortController();
    function leave(event: Event): void {
      const isModifier = event instanceof KeyboardEvent && MODIFIERS.includes(event.key);
      const isInBar = event.target instanceof Node && bar.current?.contains(event.target);
      // The bar has the focus after "Follow", and only its own keys are meant for it.
      const isForBar =
        isInBar &&
        event.type !== 'wheel' &&
        !(event instanceof KeyboardEvent && !['Enter', ' '].includes(event.key));
      if (!isModifier && !isForBar) follow(undefined);
    }
    for (const input of INPUTS)
      addEventListener(input, leave, { capture: true, passive: true, signal: left.signal });
    return () => left.abort();
  }, [isFollowing, follow]);

  if (isDismissed && !isFollowing) return null;
  return (
    <Bar ref={bar}>
      <p className="truncate">
        {isFollowing
          ? `Following ${peer.name}${isElsewhere ? ', who is on another page' : ''}`
          : `${peer.name} is presenting ${boardName ? `“${boardName}”` : ''}`}
      </p>
      <Button
        size="sm"
        variant={isFollowing ? 'secondary' : 'primary'}
        onClick={() => follow(isFollowing ? undefined : value.startedAt)}
      >
        {isFollowing ? 'Leave' : hasFollowed ? 'Rejoin' : 'Follow'}
      </Button>
      {!isFollowing && (
        <IconButton icon={X} size="sm" label="Not now" onClick={() => setDismissed(true)} />
      )}
    </Bar>
  );
}
