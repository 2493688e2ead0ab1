import { showErrorToast, showToast } from '../../ui/toast.ts';
import { request, sendEdit } from '../live/edits.ts';

export async function pairScreen(workspace: string, code: string, name: string): Promise<void> {
  const { problem } = await request<{ problem?: string }>('pair_screen', { workspace, code, name });
  if (problem) throw new Error(problem);
}

export function renameScreen(screen: string, name: string): void {
  const preview = { view: 'screens', id: screen, patch: { name } };
  void sendEdit(screen, 'update_screen', { screen, name }, [preview]);
}

type Command =
  | 'update_screen'
  | 'feature_board'
  | 'announce_on_screen'
  | 'identify_screen'
  | 'reload_screen'
  | 'revoke_screen';

/** Commands skip the outbox: one that waited there for a day would surprise the room. */
export function command(screen: string, name: Command, args: object = {}): Promise<unknown> {
  return request(name, { screen, ...args });
}

/** For a button with no form around it to show the outcome. */
export function commandWithToast(screen: string, name: Command, done: string): void {
  command(screen, name).then(() => showToast(done), showErrorToast);
}
