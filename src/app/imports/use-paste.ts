import { useEffect, useEffectEvent } from 'react';

const TAKES_PASTES =
  'input, textarea, select, [contenteditable], [role="grid"], [role="dialog"], [role="alertdialog"]';

function filesIn(clipboard: DataTransfer): File[] {
  const text = clipboard.getData('text/plain');
  // A spreadsheet also puts a picture of the range on the clipboard, so text comes first.
  if (!/\S[^]*\n[^]*\S/.test(text)) return [...clipboard.files];
  const isRange = text.includes('\t') || clipboard.getData('text/html').includes('<table');
  const looksLikeData = isRange || /^.*[,;|{[]/.test(text);
  const name = isRange ? 'Pasted data.tsv' : 'Pasted data.txt';
  return looksLikeData ? [new File([text], name, { type: 'text/plain' })] : [];
}

/** Reports a range or files that are pasted while nothing else wants them. */
export function usePaste(onFiles: (files: File[]) => void): void {
  const onPaste = useEffectEvent((event: ClipboardEvent) => {
    if (event.defaultPrevented || document.activeElement?.closest(TAKES_PASTES)) return;
    const files = event.clipboardData ? filesIn(event.clipboardData) : [];
    if (files.length > 0) onFiles(files);
  });

  useEffect(() => {
    const listener = (event: ClipboardEvent): void => onPaste(event);
    window.addEventListener('paste', listener);
    return () => window.removeEventListener('paste', listener);
  }, []);
}
