/** The page has one file input, which everything that asks for files shares. */
let input: HTMLInputElement | undefined;
let asker: ((files: File[]) => void) | undefined;

function release(): void {
  asker = undefined;
  input?.removeAttribute('accept');
}

export function shareFileInput(element: HTMLInputElement): () => void {
  input = element;
  element.addEventListener('cancel', release);
  return () => element.removeEventListener('cancel', release);
}

/** Opens the browser's file chooser. Without `onChosen`, the files count as dropped on the page. */
export function chooseFiles(onChosen?: (files: File[]) => void, accept = ''): void {
  if (!input) return;
  asker = onChosen;
  // Otherwise choosing the same file again would be no change.
  input.value = '';
  input.accept = accept;
  input.click();
}

/** Whoever opened the chooser for the files that have just arrived. */
export function takeAsker(): ((files: File[]) => void) | undefined {
  const taken = asker;
  release();
  return taken;
}
