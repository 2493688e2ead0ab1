import { atom, useAtomValue } from 'jotai';
import { atomFamily } from 'jotai-family';
import { X } from 'lucide-react';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import type { Board, BoardView } from '../../model/board.ts';
import { formatNumber } from '../../model/format.ts';
import { Button } from '../../ui/Button.tsx';
import { Folded } from '../../ui/Folded.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { SidePanel } from '../../ui/SidePanel.tsx';
import { Spinner } from '../../ui/Spinner.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { usePageVisible } from '../../ui/use-page-visible.ts';
import { useBoard } from '../boards/board-context.ts';
import { atomOf } from '../state/atoms.ts';
import { serverNow } from '../state/server-clock.ts';
import { store } from '../state/store.ts';
import styles from './comments.module.css';
import { Composer, draftAtom } from './Composer.tsx';
import { addComment, type Discussion, type Thread, type Topic } from './discussion.ts';
import { SightText } from './Seen.tsx';
import { ThreadView } from './ThreadView.tsx';
import { useReplying } from './use-replying.ts';

/** Each thread on show keeps a query answered. */
const PAGE = 20;

const topicAtom = atomFamily((_board: string) => atom<Topic | undefined>(undefined));

interface CommentsPanelProps {
  board: Board;
  discussion: Discussion;
  /** The widget or mark that a new comment is to be about, as it was when they chose it. */
  topic?: Topic;
  /** The comment that a link led to. */
  sought?: string;
  onReturn: (view: BoardView, widget: string | null) => void;
}

export function CommentsPanel(props: CommentsPanelProps): ReactNode {
  const { board, discussion, sought, onReturn } = props;
  const { board: live, openPanel } = useBoard();
  const view = useAtomValue(atomOf(live.view));
  const { threads, unread } = discussion;
  const [count, setCount] = useState(PAGE);
  const [answered, answer] = useReplying(threads);

  // A draft that outlasted the panel is still about the same thing.
  const [resumed, resume] = useState(() =>
    store.get(draftAtom(board.id)) ? store.get(topicAtom(board.id)) : undefined,
  );
  const topic = props.topic ?? resumed;
  useEffect(() => store.set(topicAtom(board.id), topic), [board.id, topic]);
  function dropTopic(): void {
    resume(undefined);
    openPanel({ kind: 'comments' });
  }

  // They go on being marked as new for as long as the panel is open.
  const [fresh, setFresh] = useState<ReadonlySet<string>>(new Set());
  if (unread.some(({ id }) => !fresh.has(id)))
    setFresh(new Set([...fresh, ...unread.map(({ id }) => id)]));
  const isVisible = usePageVisible();
  const markRead = useEffectEvent(discussion.markRead);
  const newest = unread.at(-1)?.id;
  useEffect(() => {
    if (newest && isVisible) markRead();
  }, [newest, isVisible]);

  function send(body: string): void {
    const place = { board_id: board.id, discussion_id: board.discussion_id };
    addComment(place, body, topic ?? { seen: { view, at: serverNow() } });
    dropTopic();
  }

  const has = ({ first, replies }: Thread, test: (id: string) => boolean): boolean =>
    [first, ...replies].some(({ id }) => test(id));
  const needsShowing = (thread: Thread): boolean =>
    has(thread, (id) => id === sought || id === answered || fresh.has(id));
  const open = threads?.filter((it) => !it.first.resolved_by || needsShowing(it)) ?? [];
  const resolved = threads?.filter((it) => !open.includes(it)) ?? [];
  const list = (label: string, listed: Thread[]): ReactNode => (
    <Stack>
      <ul aria-label={label} className={styles.threads}>
        {listed
          .filter((thread, index) => index < count || needsShowing(thread))
          .map((thread) => (
            <ThreadView
              key={thread.first.id}
              thread={thread}
              fresh={fresh}
              isSought={has(thread, (id) => id === sought)}
              isReplying={thread.first.id === answered}
              setReplying={(isReplying) => answer(isReplying ? thread.first.id : undefined)}
              onReturn={onReturn}
            />
          ))}
      </ul>
      {listed.length > count && <Button onClick={() => setCount(count + PAGE)}>Show more</Button>}
    </Stack>
  );

  return (
    <SidePanel title="Comments" onClose={() => openPanel(undefined)}>
      <Stack gap={4}>
        <Stack gap={2}>
          {topic && (
            <div className={styles.topic}>
              <p className={styles.seen}>
                <SightText {...topic} />
              </p>
              <IconButton
                icon={X}
                size="sm"
                label="Comment on the whole board instead"
                onClick={dropTopic}
              />
            </div>
          )}
          <Composer
            draftId={board.id}
            label="Your comment"
            action="Comment"
            focusKey={topic}
            onSend={send}
          />
        </Stack>
        {!threads && <Spinner label="Loading the comments" />}
        {threads?.length === 0 && (
          <p className="muted">
            No comments yet. To ask about a number, use its widget’s menu, or click a mark first.
          </p>
        )}
        {open.length > 0 && list('Threads', open)}
        {resolved.length > 0 && (
          <Folded title={`Resolved (${formatNumber(resolved.length)})`}>
            {list('Resolved threads', resolved)}
          </Folded>
        )}
      </Stack>
    </SidePanel>
  );
}
