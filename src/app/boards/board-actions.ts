import type { Board, DeletedBoard, NewWidget } from '../../model/board.ts';
import { showUndoToast } from '../../ui/toast.ts';
import { client } from '../state/client.ts';

/** Creates the board with all its widgets or not at all, and resolves with its id. */
export async function createBoard(
  workspaceId: string,
  name: string,
  widgets: readonly NewWidget[] = [],
  defaultView: Board['default_view'] = {},
): Promise<string> {
  const args = { workspace: workspaceId, name, widgets, default_view: defaultView };
  const { id } = await client.request('create_board', args);
  return id;
}

export function deleteBoard(board: Board): void {
  void client.edit({
    stream: board.workspace_id,
    call: 'delete_board',
    args: { board: board.id },
    preview: [{ view: 'boards', id: board.id, remove: true }],
  });
  showUndoToast(`Deleted “${board.name}”`, () => restoreBoard(board));
}

export function restoreBoard({ id, workspace_id }: Board | DeletedBoard): void {
  void client.edit({
    stream: workspace_id,
    call: 'restore_board',
    args: { board: id },
    preview: [{ view: 'deleted_boards', id, remove: true }],
  });
}
