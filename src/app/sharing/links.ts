import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useAtomValue } from 'jotai';
import type { RunnerStatus } from '../../model/runner.ts';
import { sharePath, type Share } from '../../model/share.ts';
import { workspaceIdAtom } from '../accounts/workspace-atoms.ts';
import { client } from '../state/client.ts';

/** No stream carries either: viewers must not hear tokens, and a runner that dies says nothing. */
const POLL_MS = 5000;

/** The open workspace's links, or one board's, newest first. */
export function useLinks(boardId?: string): UseQueryResult<Share[]> {
  const slice = {
    workspace_id: useAtomValue(workspaceIdAtom),
    ...(boardId && { board_id: boardId }),
  };
  return useQuery({
    queryKey: ['links', slice],
    queryFn: () => client.select('shares', slice),
    select: (links) =>
      links.toSorted((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at)),
    refetchInterval: POLL_MS,
  });
}

export function useRunnerStatus(): RunnerStatus | undefined {
  const workspace = useAtomValue(workspaceIdAtom);
  return useQuery({
    queryKey: ['runner', workspace],
    queryFn: () => client.request('read_runner_status', { workspace }),
    refetchInterval: POLL_MS,
  }).data;
}

export function addressOf(link: Share): string {
  return location.origin + sharePath(link);
}

export function embedCodeOf(link: Share): string {
  const frame = document.createElement('iframe');
  Object.assign(frame, { src: addressOf(link), title: link.name, width: '100%' });
  frame.height = link.widget_id ? '320' : '720';
  frame.setAttribute('style', 'border: 0');
  return frame.outerHTML;
}
