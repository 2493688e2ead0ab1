import { useAtomValue } from 'jotai';
import { Check, Ellipsis, Pencil, Trash2 } from 'lucide-react';
import { useEffect, useRef, useState, type ComponentProps, type ReactNode } from 'react';
import { sightSchema } from '../../model/comment.ts';
import { Avatar } from '../../ui/Avatar.tsx';
import { Badge } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { ConfirmDialog } from '../../ui/ConfirmDialog.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { Menu, MenuItem } from '../../ui/Menu.tsx';
import { RelativeTime } from '../../ui/RelativeTime.tsx';
import { Row } from '../../ui/Stack.tsx';
import { isOwnerAtom, membersByUserAtom } from '../accounts/workspace-atoms.ts';
import { userIdAtom } from '../state/session.ts';
import styles from './comments.module.css';
import { Composer } from './Composer.tsx';
import {
  addComment,
  deleteComment,
  editComment,
  resolveThread,
  type ShownComment,
  type Thread,
} from './discussion.ts';
import { Seen } from './Seen.tsx';
import { replyDraftId } from './use-replying.ts';

interface ThreadViewProps extends Pick<ComponentProps<typeof Seen>, 'onReturn'> {
  thread: Thread;
  /** The ids of the comments to mark as new. */
  fresh: ReadonlySet<string>;
  /** Whether a link led to it. */
  isSought: boolean;
  isReplying: boolean;
  setReplying: (isReplying: boolean) => void;
}

export function ThreadView(props: ThreadViewProps): ReactNode {
  const { thread, fresh, isSought, isReplying, setReplying, onReturn } = props;
  const { first, replies } = thread;
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isSought) item.current?.scrollIntoView({ block: 'nearest' });
  }, [isSought]);
  const seen = sightSchema.safeParse(first.seen).data;

  function reply(body: string): void {
    addComment(first, body, { replyTo: first.id });
    setReplying(false);
  }

  return (
    <li ref={item} className={styles.thread} data-sought={isSought || undefined}>
      {seen && <Seen seen={seen} widget={first.widget_id} onReturn={onReturn} />}
      {[first, ...replies].map((it) => (
        <CommentView key={it.id} comment={it} isNew={fresh.has(it.id)} />
      ))}
      {first.resolved_by && <p className="muted">Resolved by {first.resolved_by}</p>}
      {isReplying ? (
        <Composer
          focusKey
          draftId={replyDraftId(first.id)}
          label="Your reply"
          action="Send reply"
          onSend={reply}
          onCancel={() => setReplying(false)}
        />
      ) : (
        <Row gap={1}>
          <Button size="sm" onClick={() => setReplying(true)}>
            Reply
          </Button>
          <Button
            size="sm"
            variant="ghost"
            icon={first.resolved_by ? undefined : Check}
            onClick={() => resolveThread(first, !first.resolved_by)}
          >
            {first.resolved_by ? 'Reopen' : 'Resolve'}
          </Button>
        </Row>
      )}
    </li>
  );
}

function CommentView({ comment, isNew }: { comment: ShownComment; isNew: boolean }): ReactNode {
  const { id, author_id, body, mentions, created_at, edited_at, isWaiting } = comment;
  const members = useAtomValue(membersByUserAtom);
  const isOwn = useAtomValue(userIdAtom) === author_id;
  const canDelete = useAtomValue(isOwnerAtom) || isOwn;
  const [doing, begin] = useState<'edit' | 'delete'>();
  const end = (): void => begin(undefined);
  if (!body) return comment.thread_id ? null : <p className="muted">This comment was deleted.</p>;

  const name = members.get(author_id)?.name ?? comment.author_name;
  const told = mentions.flatMap((it) => (it !== author_id && members.get(it)?.name) || []);
  return (
    <article className={styles.comment} aria-label={`${name}’s comment`}>
      <header>
        <span aria-hidden>
          <Avatar size="sm" person={{ id: author_id, name }} />
        </span>
        <strong className="truncate">{name}</strong>
        <small>
          {isWaiting ? 'Not sent yet' : <RelativeTime time={created_at} />}
          {edited_at && ', edited'}
        </small>
        {isNew && <Badge tone="accent">New</Badge>}
        {canDelete && (
          <Menu trigger={<IconButton icon={Ellipsis} size="sm" label="Options for this comment" />}>
            {isOwn && (
              <MenuItem icon={Pencil} onSelect={() => begin('edit')}>
                Edit
              </MenuItem>
            )}
            <MenuItem danger icon={Trash2} onSelect={() => begin('delete')}>
              Delete…
            </MenuItem>
          </Menu>
        )}
      </header>
      {doing === 'edit' ? (
        <Composer
          focusKey
          draftId={`edit ${id}`}
          label="Your comment’s text"
          action="Save"
          initial={body}
          onSend={(text) => {
            if (text !== body) editComment(comment, text);
            end();
          }}
          onCancel={end}
        />
      ) : (
        <p className={styles.body}>{body}</p>
      )}
      {isOwn && told.length > 0 && <small>Sent to {told.join(', ')}</small>}
      <ConfirmDialog
        open={doing === 'delete'}
        danger
        title="Delete this comment?"
        confirmLabel="Delete comment"
        onConfirm={() => deleteComment(comment)}
        onClose={end}
      >
        It goes for everyone. Any replies stay.
      </ConfirmDialog>
    </article>
  );
}
