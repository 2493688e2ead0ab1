import type { User } from '@supabase/supabase-js';
import { supabase } from '../../backend/supabase.ts';
import { userAtom } from '../../state/session.ts';
import { store } from '../../state/store.ts';

let stopWaiting: (() => void) | undefined;

/**
 * A stranger may have signed up with this address first. Supabase then keeps their password, and
 * the embedded server neither. So once the address is confirmed, the one typed here is set again.
 */
export function setPasswordOnceConfirmed(pending: User, password: string): void {
  const askedAt = Date.parse(pending.confirmation_sent_at ?? pending.created_at);
  stopWaiting?.();
  stopWaiting = store.sub(userAtom, () => {
    const user = store.get(userAtom);
    if (!user) return;
    stopWaiting?.();
    // An address that had an account already gets the same answer as a new one.
    const isNew = Date.parse(user.email_confirmed_at ?? '') >= askedAt;
    // Auth's own callbacks must not call it. It refuses a password that it has, which is the usual case.
    if (isNew && user.email === pending.email) {
      setTimeout(() => void supabase.auth.updateUser({ password }));
    }
  });
}
