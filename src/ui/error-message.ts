export const NOT_DOWNLOADED =
  'This part of Tallywall could not be downloaded. Reload once you are connected; your edits are kept.';

/** What Chromium, Firefox, Safari and Vite each say of code that they could not fetch. */
const FAILED_IMPORT =
  /^(Failed to fetch dynamically imported|error loading dynamically imported|Importing a module script failed|Unable to preload CSS)/;

/** Reads anything thrown, including the plain objects that supabase-js returns as errors. */
export function errorMessage(error: unknown): string {
  if (typeof error === 'string') return error;
  const hasMessage = typeof error === 'object' && error !== null && 'message' in error;
  if (!hasMessage || typeof error.message !== 'string') return 'Something went wrong.';
  return FAILED_IMPORT.test(error.message) ? NOT_DOWNLOADED : error.message;
}
