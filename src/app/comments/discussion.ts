import { useQuery } from '@tanstack/react-query';
import { useAtomValue } from 'jotai';
import { useMemo } from 'react';
import { DISCUSSION_VIEWS, followEntities } from '../../client/entity-streams.ts';
import { byId } from '../../client/signals.ts';
import type { Board } from '../../model/board.ts';
import type { Comment, Sight } from '../../model/comment.ts';
import { newId } from '../../model/id.ts';
import { ownMemberAtom } from '../accounts/workspace-atoms.ts';
import { atomOf } from '../state/atoms.ts';
import { client } from '../state/client.ts';
import { serverNow } from '../state/server-clock.ts';
import { userIdAtom } from '../state/session.ts';
import { store } from '../state/store.ts';

const streamOf = byId((id) => followEntities(client, id, DISCUSSION_VIEWS));

/** A comment as it shows while it waits to be sent. */
export type ShownComment = Comment & { isWaiting?: true };

export interface Thread {
  first: ShownComment;
  replies: ShownComment[];
}

export interface Discussion {
  /** The one with the latest comment comes first. Absent until loaded. */
  threads?: Thread[];
  /** Other people's comments that this person has not had on show, the oldest first. */
  unread: Comment[];
  markRead: () => void;
}

/** Where a new thread is to go. */
export interface Topic {
  widget?: string;
  seen: Sight;
}

const timeOf = ({ created_at }: Comment): number => Date.parse(created_at);

export function useDiscussion({ id: board, discussion_id }: Board): Discussion {
  const me = useAtomValue(userIdAtom);
  const stored = useAtomValue(atomOf(streamOf(discussion_id))).entities?.comments;
  const comments = useMemo(
    () => stored && [...stored.values()].toSorted((a, b) => timeOf(a) - timeOf(b)),
    [stored],
  );
  const others = comments?.filter(({ author_id, body }) => author_id !== me && body) ?? [];
  const { data: read, refetch } = useQuery({
    queryKey: ['read comments', board],
    queryFn: () => client.select('read_comments', { id: board }),
    enabled: others.length > 0,
    // They may have read them in another tab.
    refetchOnWindowFocus: true,
  });
  const readUntil = read && (read[0] ? Date.parse(read[0].read_until) : -Infinity);
  const unread = others.filter((it) => timeOf(it) > (readUntil ?? Infinity));

  return {
    threads: useMemo(() => comments && threadsOf(comments), [comments]),
    unread,
    markRead() {
      const up_to = unread.at(-1)?.created_at;
      // They stay unread if this fails, which loses nothing.
      if (up_to)
        client.request('mark_comments_read', { board, up_to }).then(
          () => refetch(),
          () => {},
        );
    },
  };
}

function threadsOf(comments: Comment[]): Thread[] {
  const threads = new Map(
    comments.flatMap((first) =>
      first.thread_id ? [] : [[first.id, { first, replies: [] } as Thread]],
    ),
  );
  for (const reply of comments) threads.get(reply.thread_id ?? '')?.replies.push(reply);
  const latest = ({ first, replies }: Thread): number => timeOf(replies.at(-1) ?? first);
  return [...threads.values()].toSorted((a, b) => latest(b) - latest(a));
}

type Place = Pick<Comment, 'board_id' | 'discussion_id'>;

export function addComment(
  { board_id, discussion_id }: Place,
  body: string,
  { widget, seen, replyTo }: Partial<Topic> & { replyTo?: string },
): void {
  const { user_id, name } = store.get(ownMemberAtom)!;
  const put: ShownComment = {
    id: newId(),
    board_id,
    discussion_id,
    thread_id: replyTo ?? null,
    widget_id: widget ?? null,
    author_id: user_id,
    author_name: name,
    body,
    seen,
    mentions: [],
    created_at: new Date(serverNow()).toISOString(),
    edited_at: null,
    resolved_by: null,
    isWaiting: true,
  };
  const reopening = replyTo
    ? [{ view: 'comments', id: replyTo, patch: { resolved_by: null } }]
    : [];
  void client.edit({
    stream: discussion_id,
    call: 'add_comment',
    args: { board: board_id, body, widget, seen, reply_to: replyTo, id: put.id },
    preview: [{ view: 'comments', put }, ...reopening],
  });
}

export function editComment({ id, board_id, discussion_id }: Comment, body: string): void {
  void client.edit({
    stream: discussion_id,
    call: 'edit_comment',
    args: { board: board_id, comment: id, body },
    preview: [{ view: 'comments', id, patch: { body, isWaiting: true } }],
  });
}

export function resolveThread({ id, board_id, discussion_id }: Comment, resolved: boolean): void {
  const resolved_by = resolved ? store.get(ownMemberAtom)!.name : null;
  void client.edit({
    stream: discussion_id,
    call: 'resolve_comment',
    args: { board: board_id, comment: id, resolved },
    preview: [{ view: 'comments', id, patch: { resolved_by } }],
  });
}

export function deleteComment({ id, board_id, discussion_id }: Comment): void {
  void client.edit({
    stream: discussion_id,
    call: 'delete_comment',
    args: { board: board_id, comment: id },
    preview: [{ view: 'comments', id, patch: { body: '' } }],
  });
}
