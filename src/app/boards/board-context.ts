import { createContext, use } from 'react';
import type { LiveBoard } from '../../client/boards/live-board.ts';
import type { Widget } from '../../model/board.ts';
import type { Topic } from '../comments/discussion.ts';
import type { BoardEditor } from './editing/board-editor.ts';
import type { Drill } from './exploring/RowsDialog.tsx';

export type Panel =
  | { kind: 'add' | 'activity' }
  | { kind: 'widget'; id: Widget['id'] }
  | { kind: 'comments'; topic?: Topic; sought?: string };

/** What the parts of an open board can do. It changes only with the person's role. */
export interface BoardControls {
  boardId: string;
  /** Its widgets' answers under this person's filters. */
  board: LiveBoard;
  /** Absent for a viewer. */
  editor: BoardEditor | undefined;
  openPanel: (panel: Panel | undefined) => void;
  showRows: (drill: Drill | undefined) => void;
  /** Has one widget fill the page, or with none shows them all again. */
  enlarge: (widget: string | undefined) => void;
}

export const BoardContext = createContext<BoardControls | undefined>(undefined);

export function useBoard(): BoardControls {
  const controls = use(BoardContext);
  if (!controls) throw new Error('This component belongs inside a board.');
  return controls;
}
