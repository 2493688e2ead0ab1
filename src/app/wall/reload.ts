import { config, fetchConfig } from '../backend/config.ts';

let isWanted = false;

export function requestReload(): void {
  isWanted = true;
}

// A browser never fetches a failed module again, so only a reload brings it.
addEventListener('vite:preloadError', requestReload);

/**
 * Reloads if that was asked for or there is a new release. Call it when the backend has just
 * answered: a page that is reloaded in an outage becomes the browser's error page, for good.
 */
export async function reloadIfDue(): Promise<void> {
  const served = await fetchConfig().catch(() => undefined);
  if (served && (isWanted || served.release !== config.release)) location.reload();
}
