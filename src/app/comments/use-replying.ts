import { useEffect, useState } from 'react';
import { copyText } from '../../ui/copy-text.ts';
import { showHoldingToast } from '../../ui/toast.ts';
import { store } from '../state/store.ts';
import { draftAtom } from './Composer.tsx';
import type { Thread } from './discussion.ts';

export function replyDraftId(thread: string): string {
  return `reply ${thread}`;
}

/** The thread that is being answered. If a colleague deletes it meanwhile, the reply is handed back. */
export function useReplying(
  threads: Thread[] | undefined,
): [string | undefined, (thread?: string) => void] {
  const [id, setId] = useState<string>();
  const isGone = id !== undefined && threads?.every(({ first }) => first.id !== id);
  useEffect(() => {
    if (!isGone) return;
    const draft = draftAtom(replyDraftId(id));
    const text = store.get(draft);
    if (!text?.trim()) return;
    showHoldingToast('The comment that you were answering has been deleted', {
      description: text,
      isLasting: true,
      action: { label: 'Copy', onClick: () => void copyText(text) },
      onGone: () => store.set(draft, undefined),
    });
  }, [id, isGone]);
  return [id, setId];
}
