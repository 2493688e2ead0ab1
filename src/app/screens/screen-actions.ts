import type { Screen } from '../../model/screen.ts';
import { showErrorToast, showToast } from '../../ui/toast.ts';
import { client } from '../state/client.ts';

export interface ScreenDialogProps {
  screen: Screen;
  onClose: () => void;
}

export async function pairScreen(
  workspace: string,
  code: string,
  name: string,
  signal: AbortSignal,
): Promise<void> {
  const { problem } = await client.request('pair_screen', { workspace, code, name }, { signal });
  if (problem) throw new Error(problem);
}

export function renameScreen(screen: string, name: string): void {
  const preview = { view: 'screens', id: screen, patch: { name } };
  void client.edit({
    stream: screen,
    call: 'update_screen',
    args: { screen, name },
    preview: [preview],
  });
}

/**
 * For a button with no form around it to show the outcome. Commands are requests rather than
 * edits: one that waited in the outbox for a day would surprise the room.
 */
export function commandWithToast(
  screen: string,
  name: 'identify_screen' | 'reload_screen' | 'feature_board' | 'announce_on_screen',
  done: string,
): void {
  client.request(name, { screen }).then(() => showToast(done), showErrorToast);
}
