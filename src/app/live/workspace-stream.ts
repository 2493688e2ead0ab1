import type { Board, DeletedBoard } from '../../model/board.ts';
import type { Dataset } from '../../model/dataset.ts';
import type { StoredFile } from '../../model/file.ts';
import type { Import } from '../../model/import.ts';
import type { PairedScreen } from '../../model/screen.ts';
import type { Member, Workspace } from '../../model/workspace.ts';
import { entityStream } from './entity-stream.ts';

export interface WorkspaceViews {
  workspaces: Workspace;
  members: Member;
  datasets: Dataset;
  imports: Import;
  files: StoredFile;
  boards: Board;
  deleted_boards: DeletedBoard;
  paired_screens: PairedScreen;
}

export const workspaceStreamAtom = entityStream<WorkspaceViews>({
  workspaces: 'id',
  members: 'workspace_id',
  datasets: 'workspace_id',
  imports: 'workspace_id',
  files: 'workspace_id',
  boards: 'workspace_id',
  deleted_boards: 'workspace_id',
  paired_screens: 'workspace_id',
});
