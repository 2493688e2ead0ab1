import { useQuery } from '@tanstack/react-query';
import { useAtomValue } from 'jotai';
import type { Screen } from '../../model/screen.ts';
import { workspaceIdAtom, workspaceViewAtom } from '../accounts/workspace-atoms.ts';
import { client } from '../state/client.ts';

const pairedAtom = workspaceViewAtom('paired_screens');

/** The workspace's screens as they were when last asked, which is whenever one comes or goes. */
export function useScreens(): Screen[] {
  const workspace = useAtomValue(workspaceIdAtom);
  const paired = [...useAtomValue(pairedAtom).keys()];
  const { data } = useQuery({
    queryKey: ['screens', workspace, paired],
    queryFn: () => client.select('screens', { workspace_id: workspace }),
    enabled: paired.length > 0,
    refetchOnWindowFocus: true,
  });
  return data ?? [];
}

export function showsBoard({ playlist, featured_board_id }: Screen, board: string): boolean {
  return featured_board_id === board || playlist.some((it) => it.board === board);
}
