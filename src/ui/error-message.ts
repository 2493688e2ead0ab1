/** Reads anything thrown, including the plain objects that supabase-js returns as errors. */
export function errorMessage(error: unknown): string {
  if (typeof error === 'string') return error;
  const hasMessage = typeof error === 'object' && error !== null && 'message' in error;
  return hasMessage && typeof error.message === 'string' ? error.message : 'Something went wrong.';
}
