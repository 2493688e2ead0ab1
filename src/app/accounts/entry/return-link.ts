import { errorMessage } from '../../../ui/error-message.ts';
import { supabase } from '../../backend/supabase.ts';
import { store } from '../../state/store.ts';
import { callAuth, messageOfCode } from '../auth-call.ts';
import { beginRecovery } from '../recovery.ts';
import { signInReasonAtom } from '../sign-out.ts';

const ANSWER_PARAMETERS = ['code', 'error', 'error_code', 'error_description'];

function answerInAddress(): URLSearchParams | undefined {
  const answer = new URLSearchParams([
    ...new URLSearchParams(location.search),
    ...new URLSearchParams(location.hash.slice(1)),
  ]);
  const isAnswer = ['token_hash', 'code', 'error', 'access_token'].some((it) => answer.has(it));
  return isAnswer ? answer : undefined;
}

/**
 * Finishes what an emailed link or a provider began, and takes its secrets out of the address.
 * Resolves to what the person should be told of a success.
 */
export async function openReturnLink(): Promise<string | undefined> {
  // A link that is pasted over the page that it leads to does not load the page again.
  addEventListener('hashchange', () => answerInAddress() && location.reload());
  const answer = answerInAddress();
  if (!answer) return undefined;

  const url = new URL(location.href);
  for (const name of ANSWER_PARAMETERS) url.searchParams.delete(name);
  url.hash = '';
  if (answer.get('type') === 'recovery') url.pathname = '/new-password';
  // Auth does not know where a sign-in with a wrong state began, and that page says what went wrong.
  if (answer.has('error') && url.pathname === '/') url.pathname = '/sign-in';
  history.replaceState(null, '', url);

  try {
    return await redeem(answer);
  } catch (error) {
    store.set(signInReasonAtom, errorMessage(error));
    return undefined;
  }
}

async function redeem(answer: URLSearchParams): Promise<string | undefined> {
  const { token_hash, type = 'email', code, ...session } = Object.fromEntries(answer);
  if (token_hash) {
    const { data } = await callAuth(() => supabase.auth.verifyOtp({ token_hash, type }));
    // The link may be someone else's, so the person is told whose account this is.
    const outcome = type === 'email_change' ? 'Your address is now' : 'Signed in as';
    return data.user ? `${outcome} ${data.user.email}.` : undefined;
  }
  if (code) {
    await callAuth(() => supabase.auth.exchangeCodeForSession(code));
  } else if (type === 'recovery') {
    // The link that an administrator prints carries a whole session.
    const { access_token = '', refresh_token = '' } = session;
    await callAuth(() => supabase.auth.setSession({ access_token, refresh_token }));
    beginRecovery();
  } else if (answer.has('error')) {
    // Anyone can write an address, so its own description of the error is not shown.
    const fallback = 'Signing in was cancelled or did not work. Try again, or use another way.';
    throw new Error(messageOfCode(answer.get('error_code')) ?? fallback);
  }
  return undefined;
}
