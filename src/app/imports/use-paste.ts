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

/** Reports a range, files or a link that are pasted while nothing else wants them. */
export function usePaste(onFiles: (files: File[]) => void, onLink: (url: string) => void): void {
  const onPaste = useEffectEvent((event: ClipboardEvent) => {
    if (event.defaultPrevented || document.activeElement?.closest(TAKES_PASTES)) return;
    const files = event.clipboardData ? filesIn(event.clipboardData) : [];
    const text = event.clipboardData?.getData('text/plain').trim() ?? '';
    if (files.length > 0) onFiles(files);
    else if (/^(https?|postgres(ql)?):\/\/\S+$/i.test(text)) {
      // Or the field that opens would be given it a second time.
      event.preventDefault();
      onLink(text);
    }
  });

  useEffect(() => {
    const listener = (event: ClipboardEvent): void => onPaste(event);
    window.addEventListener('paste', listener);
    return () => window.removeEventListener('paste', listener);
  }, []);
}
