import { useQuery } from '@tanstack/react-query';
import { useAtomValue } from 'jotai';
import { Bell } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { InboxMessage } from '../../model/message.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { CountButton } from '../../ui/CountButton.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Item, ItemList } from '../../ui/ItemList.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { RelativeTime } from '../../ui/RelativeTime.tsx';
import { workspaceIdAtom } from '../accounts/workspace-atoms.ts';
import { client } from '../state/client.ts';
import { ownInboxAtom } from './destinations.ts';
import styles from './messages.module.css';

const NONE: InboxMessage[] = [];

export function InboxButton(): ReactNode {
  const workspace = useAtomValue(workspaceIdAtom);
  const inbox = useAtomValue(ownInboxAtom);
  const [isOpen, setOpen] = useState(false);
  const {
    data: messages = NONE,
    error,
    refetch,
  } = useQuery({
    queryKey: ['inbox', inbox?.id],
    queryFn: async () =>
      (await client.select('inbox_messages', { workspace_id: workspace })).reverse(),
    enabled: false,
  });
  // The inbox's row comes again whenever a message arrives or is read.
  useEffect(() => void (inbox?.sent_at && refetch()), [inbox, refetch]);

  const unread = messages.filter(({ is_read }) => !is_read).length;
  function close(): void {
    setOpen(false);
    if (unread === 0) return;
    // They stay unread if this fails, which loses nothing.
    client.request('mark_inbox_read', { workspace, up_to: messages[0]!.id }).catch(() => {});
  }

  return (
    <>
      <CountButton icon={Bell} label="Inbox" unread={unread} onClick={() => setOpen(true)} />
      <Dialog open={isOpen} title="Inbox" onClose={close}>
        {error && <Notice tone="error">{error.message}</Notice>}
        {!error && messages.length === 0 && (
          <EmptyState icon={Bell} title="Nothing yet">
            Alerts that are sent to you, and comments that mention you, appear here. “Alert me” is
            in each widget’s menu.
          </EmptyState>
        )}
        <ItemList label="Messages">
          {messages.map((message) => (
            <MessageItem key={message.id} message={message} onLeave={close} />
          ))}
        </ItemList>
      </Dialog>
    </>
  );
}

function MessageItem({
  message,
  onLeave,
}: {
  message: InboxMessage;
  onLeave: () => void;
}): ReactNode {
  const { title, lines, age, path } = message.content;
  const link = (
    <Button size="sm" asChild>
      <Link href={path} onClick={onLeave}>
        Open
      </Link>
    </Button>
  );
  return (
    <Item title={title} badge={!message.is_read && <Badge tone="accent">New</Badge>} actions={link}>
      {lines.map((line, index) => (
        <p key={index}>{line}</p>
      ))}
      <p className={styles.small}>
        <RelativeTime time={message.created_at} />
        {age && ` · ${age}`}
      </p>
    </Item>
  );
}
