import { errorMessage } from '../../../ui/error-message.ts';
import { supabase } from '../../backend/supabase.ts';
import { store } from '../../state/store.ts';
import { callAuth, messageOfCode } from '../auth-call.ts';
import { signInReasonAtom } from '../sign-out.ts';

const ANSWER_PARAMETERS = ['code', 'error', 'error_code', 'error_description'];

/** Finishes what an emailed link or a provider began, and takes its secrets out of the address. */
export async function openReturnLink(): Promise<void> {
  const url = new URL(location.href);
  const answer = new URLSearchParams([
    ...url.searchParams,
    ...new URLSearchParams(url.hash.slice(1)),
  ]);
  if (!['code', 'error', 'access_token'].some((name) => answer.has(name))) return;

  for (const name of ANSWER_PARAMETERS) url.searchParams.delete(name);
  url.hash = '';
  if (answer.get('type') === 'recovery') url.pathname = '/new-password';
  history.replaceState(null, '', url);

  try {
    await redeem(answer);
  } catch (error) {
    store.set(signInReasonAtom, errorMessage(error));
  }
}

async function redeem(answer: URLSearchParams): Promise<void> {
  const code = answer.get('code');
  if (code) {
    await callAuth(() => supabase.auth.exchangeCodeForSession(code));
  } else if (answer.get('type') === 'recovery') {
    // No browser asked for the link that an administrator prints, so it carries a whole session.
    const access_token = answer.get('access_token') ?? '';
    const refresh_token = answer.get('refresh_token') ?? '';
    await callAuth(() => supabase.auth.setSession({ access_token, refresh_token }));
  } else if (answer.has('error')) {
    // Anyone can write an address, so its own description of the error is not shown.
    const fallback = 'Signing in was cancelled or did not work. Try again, or use another way.';
    throw new Error(messageOfCode(answer.get('error_code')) ?? fallback);
  }
}
