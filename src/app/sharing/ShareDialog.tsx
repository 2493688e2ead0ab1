import { useAtomValue } from 'jotai';
import { Plus } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { Board } from '../../model/board.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { workspaceAtom } from '../accounts/workspace-atoms.ts';
import { LoopbackNotice } from '../shell/LoopbackNotice.tsx';
import { LinkList } from './LinkList.tsx';
import { useLinks, useRunnerStatus } from './links.ts';
import { NewLinkDialog } from './NewLinkDialog.tsx';
import { RunnerNotice } from './RunnerStatus.tsx';

interface ShareDialogProps {
  board: Board;
  onClose: () => void;
}

/** A board's links. With none yet, it goes straight to making one. */
export function ShareDialog({ board, onClose }: ShareDialogProps): ReactNode {
  const { data: links, error, refetch } = useLinks(board.id);
  const runner = useRunnerStatus();
  const isAllowed = useAtomValue(workspaceAtom)?.allows_sharing;
  const [step, setStep] = useState<'first link' | 'new link' | 'list' | 'closed'>();
  const canMake = isAllowed && runner !== undefined && runner.state !== 'none';
  if (!step && links && runner) setStep(links.length === 0 && canMake ? 'first link' : 'list');
  useEffect(() => {
    if (step === 'closed') onClose();
  }, [step, onClose]);

  if (step === 'first link' || step === 'new link') {
    return (
      <NewLinkDialog
        board={board}
        onCreated={() => refetch().then(() => setStep('list'))}
        onClose={() => setStep((step) => (step === 'first link' ? 'closed' : 'list'))}
      />
    );
  }
  return (
    <Dialog
      title={`Share “${board.name}”`}
      description="Anyone with a link sees its numbers, with no account."
      onClose={onClose}
      footer={
        <Button icon={Plus} disabled={!canMake} onClick={() => setStep('new link')}>
          New link
        </Button>
      }
    >
      <Stack gap={4}>
        {error && <Notice tone="error">{error.message}</Notice>}
        {!isAllowed && (
          <Notice tone="warning">An owner has turned sharing off, so no link works.</Notice>
        )}
        <RunnerNotice status={runner} />
        {!links && !error && <p className="muted">Looking for its links…</p>}
        {links?.length === 0 && <p className="muted">This board has no links.</p>}
        {links && links.length > 0 && (
          <>
            <LinkList links={links} onRevoked={refetch} />
            <LoopbackNotice />
          </>
        )}
      </Stack>
    </Dialog>
  );
}
