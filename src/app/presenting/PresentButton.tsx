import { useAtom, useAtomValue, useSetAtom } from 'jotai';
import { Presentation } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from '../../ui/Button.tsx';
import { ConfirmDialog } from '../../ui/ConfirmDialog.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { serverNow } from '../state/server-clock.ts';
import { followedAtom, ownPresentationAtom, presenterAtom } from './presentation.ts';

export function PresentButton({ boardId }: { boardId: string }): ReactNode {
  const [own, present] = useAtom(ownPresentationAtom);
  const other = useAtomValue(presenterAtom);
  const follow = useSetAtom(followedAtom);
  const [isAsking, setAsking] = useState(false);

  function start(): void {
    follow(undefined);
    // Later than the other's, whatever the two clocks say.
    present({
      board: boardId,
      startedAt: Math.max(serverNow(), (other?.value.startedAt ?? 0) + 1),
    });
  }

  return (
    <>
      <IconButton
        icon={Presentation}
        label="Present"
        aria-pressed={own !== undefined}
        onClick={() => (own ? present(undefined) : other ? setAsking(true) : start())}
      />
      <ConfirmDialog
        open={isAsking && other !== undefined}
        title={`Take over from ${other?.peer.name}?`}
        confirmLabel="Present"
        onConfirm={start}
        onClose={() => setAsking(false)}
      >
        <Stack align="flex-start">
          <p>One person presents at a time, so their presentation ends.</p>
          <Button
            onClick={() => {
              follow(other?.value.startedAt);
              setAsking(false);
            }}
          >
            Follow them instead
          </Button>
        </Stack>
      </ConfirmDialog>
    </>
  );
}
