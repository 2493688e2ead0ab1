/** A page that has not asked for rows by then has none to show. */
const SPARE_FOR_MS = 30_000;

let spare: Worker | undefined;

function newWorker(): Worker {
  return new Worker(new URL('./dataset.worker.ts', import.meta.url), { type: 'module' });
}

/** Starts a dataset's worker before it is known for which, so that it loads alongside the app. */
export function startSpareWorker(): void {
  const worker = (spare = newWorker());
  const discard = (): void => {
    if (spare !== worker) return;
    spare = undefined;
    worker.terminate();
  };
  // Whoever took it later would not hear that it had failed.
  worker.addEventListener('error', discard);
  setTimeout(discard, SPARE_FOR_MS);
}

export function takeWorker(): Worker {
  const worker = spare ?? newWorker();
  spare = undefined;
  return worker;
}
