import {
  Copy,
  Ellipsis,
  History,
  Mail,
  Maximize,
  MessageSquare,
  Minimize,
  Plus,
  Printer,
  Share2,
  Trash2,
  Tv,
} from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useLocation, useSearchParams } from 'wouter';
import { MAX_TITLE_LENGTH, type Board, type Widget } from '../../model/board.ts';
import { Button } from '../../ui/Button.tsx';
import { CountButton } from '../../ui/CountButton.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { InlineName } from '../../ui/InlineName.tsx';
import { Menu, MenuItem, MenuSeparator } from '../../ui/Menu.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { DigestsDialog } from '../digests/DigestsDialog.tsx';
import { RoomAvatars } from '../presence/RoomAvatars.tsx';
import { PresentButton } from '../presenting/PresentButton.tsx';
import { ShareDialog } from '../sharing/ShareDialog.tsx';
import { deleteBoard } from './board-actions.ts';
import { useBoard, type Panel } from './board-context.ts';
import styles from './BoardPage.module.css';
import { UndoButtons } from './editing/UndoButtons.tsx';
import { ScreenPreview } from './on-screens/ScreenPreview.tsx';
import type { FullScreen } from './use-full-screen.ts';
import { useNewBoard } from './use-new-board.ts';

interface BoardHeaderProps {
  board: Board;
  widgets: ReadonlyMap<string, Widget>;
  panel: Panel | undefined;
  fullScreen: FullScreen;
  /** How many comments this person has yet to read. */
  unread: number;
}

export function BoardHeader({
  board,
  widgets,
  panel,
  fullScreen,
  unread,
}: BoardHeaderProps): ReactNode {
  const { editor, openPanel } = useBoard();
  const toggling = (kind: 'add' | 'activity' | 'comments'): object => ({
    'aria-expanded': panel?.kind === kind,
    onClick: () => openPanel(panel?.kind === kind ? undefined : { kind }),
  });

  return (
    <PageHeader
      title={
        <InlineName
          label="Board name"
          value={board.name}
          maxLength={MAX_TITLE_LENGTH}
          readOnly={!editor}
          onRename={(name) => editor?.patch(board.id, { name })}
        />
      }
      actions={
        <>
          <RoomAvatars streamId={board.id} />
          {editor && <UndoButtons editor={editor} />}
          <CountButton
            icon={MessageSquare}
            label="Comments"
            unread={unread}
            {...toggling('comments')}
          />
          <PresentButton boardId={board.id} />
          <IconButton icon={History} label="Activity" {...toggling('activity')} />
          <IconButton
            icon={fullScreen.isOn ? Minimize : Maximize}
            label={fullScreen.isOn ? 'Leave full screen' : 'Full screen'}
            onClick={fullScreen.toggle}
          />
          {editor && <ShareButton board={board} />}
          <BoardMenu board={board} widgets={widgets} />
          {editor && (
            <Button variant="primary" icon={Plus} aria-label="Add widget" {...toggling('add')}>
              <span>
                Add<span className={styles.wideOnly}> widget</span>
              </span>
            </Button>
          )}
        </>
      }
    />
  );
}

function ShareButton({ board }: { board: Board }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button icon={Share2} aria-label="Share" onClick={() => setOpen(true)}>
        <span className={styles.wideOnly}>Share</span>
      </Button>
      {isOpen && <ShareDialog board={board} onClose={() => setOpen(false)} />}
    </>
  );
}

function BoardMenu({ board, widgets }: Pick<BoardHeaderProps, 'board' | 'widgets'>): ReactNode {
  const { editor } = useBoard();
  const { duplicate, isCreating } = useNewBoard();
  const [, navigate] = useLocation();
  // A digest's own link to stop it leads here.
  const [showsDigests, showDigests] = useState(useSearchParams()[0].has('digests'));
  const [isPreviewing, setPreviewing] = useState(false);

  function remove(): void {
    navigate('/');
    deleteBoard(board);
  }

  const menu = (
    <Menu trigger={<IconButton icon={Ellipsis} label="Board options" busy={isCreating} />}>
      {/* After the menu has closed, or it would be on the paper. */}
      <MenuItem icon={Printer} onSelect={() => setTimeout(print)}>
        Print
      </MenuItem>
      <MenuItem icon={Mail} onSelect={() => showDigests(true)}>
        Digests…
      </MenuItem>
      {editor && (
        <>
          <MenuItem icon={Tv} onSelect={() => setPreviewing(true)}>
            Preview on a screen…
          </MenuItem>
          <MenuItem icon={Copy} onSelect={() => duplicate(board, widgets.values())}>
            Duplicate board
          </MenuItem>
          <MenuSeparator />
          <MenuItem icon={Trash2} danger onSelect={remove}>
            Delete board
          </MenuItem>
        </>
      )}
    </Menu>
  );
  return (
    <>
      {menu}
      {isPreviewing && <ScreenPreview boardId={board.id} onClose={() => setPreviewing(false)} />}
      {showsDigests && <DigestsDialog boardId={board.id} onClose={() => showDigests(false)} />}
    </>
  );
}
