import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { Share } from '../../model/share.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { ConfirmDialog } from '../../ui/ConfirmDialog.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { RelativeTime } from '../../ui/RelativeTime.tsx';
import { Row } from '../../ui/Stack.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { useNow } from '../../ui/use-now.ts';
import { workspaceAtom } from '../accounts/workspace-atoms.ts';
import { boardsAtom } from '../boards/board-atoms.ts';
import { client } from '../state/client.ts';
import { FixedFilters } from './FixedFilters.tsx';
import { addressOf, embedCodeOf } from './links.ts';
import styles from './sharing.module.css';

interface LinkListProps {
  links: Share[];
  /** For a list of several boards' links. */
  namesBoards?: boolean;
  onRevoked: () => Promise<unknown>;
}

export function LinkList({ links, namesBoards, onRevoked }: LinkListProps): ReactNode {
  const boards = useAtomValue(boardsAtom);
  const isAllowed = useAtomValue(workspaceAtom)?.allows_sharing;
  const now = useNow(5000);
  const [revoking, setRevoking] = useState<Share>();

  return (
    <>
      <ul aria-label="Links" className={styles.links}>
        {links.map((link) => {
          const board = boards.get(link.board_id);
          const hasExpired = link.expires_at !== null && Date.parse(link.expires_at) <= now;
          const whyOff =
            (hasExpired && 'Expired') ||
            (!board && 'Off while its board is deleted') ||
            (!isAllowed && 'Off');
          const text = link.is_embed ? embedCodeOf(link) : addressOf(link);
          return (
            <li key={link.id} aria-label={link.name}>
              <Row wrap>
                <strong className="truncate">{link.name}</strong>
                {link.is_frozen && <Badge>Frozen</Badge>}
                {!link.is_frozen && !whyOff && <Badge>Live</Badge>}
                {link.is_embed && <Badge>Embedded</Badge>}
                {link.widget_id && <Badge>One widget</Badge>}
                {whyOff && <Badge tone="warning">{whyOff}</Badge>}
              </Row>
              <FixedFilters link={link} />
              <p className="muted">
                {namesBoards && board && (
                  <>
                    <Link href={`/boards/${board.id}`}>{board.name}</Link> ·{' '}
                  </>
                )}
                Made by {link.creator_name} <RelativeTime time={link.created_at} /> ·{' '}
                {link.used_at ? (
                  <>
                    last opened <RelativeTime time={link.used_at} />
                  </>
                ) : (
                  'never opened'
                )}
                {link.expires_at && !hasExpired && (
                  <>
                    {' '}
                    · expires <RelativeTime time={link.expires_at} />
                  </>
                )}
              </p>
              <Row>
                <TextInput
                  readOnly
                  aria-label={link.is_embed ? 'Embed code' : 'Share link'}
                  className={styles.address}
                  value={text}
                  onFocus={({ target }) => target.select()}
                />
                <CopyButton text={text} />
                <Button variant="ghost" onClick={() => setRevoking(link)}>
                  Revoke
                </Button>
              </Row>
            </li>
          );
        })}
      </ul>
      {revoking && (
        <ConfirmDialog
          danger
          title={`Revoke “${revoking.name}”?`}
          confirmLabel="Revoke link"
          onConfirm={(signal) =>
            client.request('revoke_share', { share: revoking.id }, { signal }).then(onRevoked)
          }
          onClose={() => setRevoking(undefined)}
        >
          It stops working for good, and pages that have it open go blank.
        </ConfirmDialog>
      )}
    </>
  );
}
