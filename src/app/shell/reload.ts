const LAST_RELOAD_KEY = 'tallywall-reloaded-at';
/** A chunk that is missing for good must not make the page reload in a tight loop. */
const RELOAD_PAUSE_MS = 10_000;

async function reloadIfServerAnswers(): Promise<void> {
  if (Date.now() - Number(sessionStorage.getItem(LAST_RELOAD_KEY)) < RELOAD_PAUSE_MS) return;
  const response = await fetch('/config.json', { cache: 'no-store' }).catch(() => undefined);
  if (!response?.ok) return;
  sessionStorage.setItem(LAST_RELOAD_KEY, String(Date.now()));
  location.reload();
}

/** A new release replaces the chunks that an open page has yet to load. */
export function reloadOnMissingChunk(): void {
  addEventListener('vite:preloadError', () => void reloadIfServerAnswers());
}

/** A browser never fetches a failed module again. Returns a function that stops the wait. */
export function reloadWhenServerAnswers(): () => void {
  const timer = setInterval(() => void reloadIfServerAnswers(), RELOAD_PAUSE_MS / 5);
  return () => clearInterval(timer);
}
