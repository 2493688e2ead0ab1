import type { Board, DeletedBoard, NewWidget } from '../../model/board.ts';
import { showUndoToast } from '../../ui/toast.ts';
import { request, sendEdit } from '../live/edits.ts';

/** Creates the board with all its widgets or not at all, and resolves with its id. */
export async function createBoard(
  workspaceId: string,
  name: string,
  widgets: readonly NewWidget[] = [],
  defaultView: Board['default_view'] = {},
): Promise<string> {
  const args = { workspace: workspaceId, name, widgets, default_view: defaultView };
  const { id } = await request<{ id: string }>('create_board', args);
  return id;
}

export function deleteBoard(board: Board): void {
  void sendEdit(board.workspace_id, 'delete_board', { board: board.id }, [
    { view: 'boards', id: board.id, remove: true },
  ]);
  showUndoToast(`Deleted “${board.name}”`, () => restoreBoard(board));
}

export function restoreBoard({ id, workspace_id }: Board | DeletedBoard): void {
  void sendEdit(workspace_id, 'restore_board', { board: id }, [
    { view: 'deleted_boards', id, remove: true },
  ]);
}
