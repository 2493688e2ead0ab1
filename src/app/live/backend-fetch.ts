const ISSUES_TOKEN = /\/auth\/v1\/(token|signup|verify)(\?|$)/;
/** Every other request waits for a token that is being renewed. */
const TOKEN_TIMEOUT_MS = 20_000;

/**
 * supabase-js compares a token's `expires_at` with this machine's clock. If that is wrong, it
 * renews the token without pause or not at all. Without the field, it counts from `expires_in`.
 */
export const backendFetch: typeof fetch = async (address, init) => {
  if (typeof address !== 'string' || !ISSUES_TOKEN.test(address)) return fetch(address, init);
  const response = await fetch(address, { ...init, signal: AbortSignal.timeout(TOKEN_TIMEOUT_MS) });
  if (!response.ok) return response;
  const session = (await response.json()) as object;
  return new Response(JSON.stringify({ ...session, expires_at: undefined }), response);
};
