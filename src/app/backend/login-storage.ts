import type { SupportedStorage } from '@supabase/supabase-js';

const isVerifier = (key: string): boolean => key.endsWith('-code-verifier');

/**
 * supabase-js keeps one PKCE verifier, so two tabs that are both at a provider would both fail.
 * Here each tab has its own. The shared one is for a mailed link, which opens in a new tab.
 */
export const loginStorage: SupportedStorage = {
  getItem: (key) => sessionStorage.getItem(key) ?? localStorage.getItem(key),
  setItem(key, value) {
    localStorage.setItem(key, value);
    if (isVerifier(key)) sessionStorage.setItem(key, value);
  },
  removeItem(key) {
    localStorage.removeItem(key);
    sessionStorage.removeItem(key);
  },
};
