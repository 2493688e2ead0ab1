import type { Role } from '../../model/workspace.ts';

export const ROLE_NAMES: Record<Role, string> = {
  viewer: 'Viewer',
  editor: 'Editor',
  owner: 'Owner',
};

export const ROLE_POWERS: Record<Role, string> = {
  viewer: 'Viewers see every board and dataset, and change nothing.',
  editor: 'Editors add and change data and boards.',
  owner: 'Owners also manage members and settings.',
};
