import type { Dataset } from '../../model/dataset.ts';
import type { StoredFile } from '../../model/file.ts';
import type { Import } from '../../model/import.ts';
import type { Member, Workspace } from '../../model/workspace.ts';
import { entityStream } from './entity-stream.ts';

export interface WorkspaceViews {
  workspaces: Workspace;
  members: Member;
  datasets: Dataset;
  imports: Import;
  files: StoredFile;
}

export const workspaceStreamAtom = entityStream<WorkspaceViews>({
  workspaces: 'id',
  members: 'workspace_id',
  datasets: 'workspace_id',
  imports: 'workspace_id',
  files: 'workspace_id',
});
