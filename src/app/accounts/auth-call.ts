import { isAuthRetryableFetchError, type AuthError } from '@supabase/supabase-js';
import { withRetries } from '../../sync/retry.ts';

export const SHORTEST_PASSWORD = 8;

/** Enough for a restart, and soon enough for someone who is waiting at a form. */
const PATIENCE_MS = 12_000;

const SESSION_ENDED = 'Your session has ended. Sign in again to carry on.';
const BAD_CODE = 'That code or link is wrong, used or expired. Check it, or ask for a new one.';
const TELL = 'Tell the administrator.';
const TAKEN = 'This address already has an account. Sign in to it, or reset its password.';

const MESSAGES: Record<string, string> = {
  invalid_credentials: 'Wrong email or password. Try again, or reset your password.',
  weak_password: `That password is too weak. Use at least ${SHORTEST_PASSWORD} characters; a few unrelated words work well.`,
  same_password: 'That is the password you have now. Choose a different one.',
  user_already_exists: TAKEN,
  email_exists: TAKEN,
  email_address_invalid: 'That is not an email address. Check it for typing errors.',
  email_not_confirmed: 'Confirm your email address first.',
  provider_email_needs_verification:
    'That provider has not verified your address. Verify it there, or sign in another way and link it in your account.',
  email_provider_disabled: 'Passwords and emailed links are turned off here. Sign in another way.',
  bad_oauth_callback:
    'Signing in was cancelled, or the provider did not let you in. Try again, or use another way.',
  bad_oauth_state:
    'That sign-in was not begun here, was already used or took too long. Start again.',
  provider_unreachable: 'The sign-in provider is not answering. Try again in a few minutes.',
  provider_refused_client: `The provider does not accept this server’s client id and secret. ${TELL}`,
  wrong_issuer: `The answer came from an issuer other than the one that this server trusts. ${TELL}`,
  wrong_audience: `The provider’s answer was meant for another application. ${TELL}`,
  wrong_nonce: 'The provider’s answer belongs to another sign-in. Start again.',
  id_token_expired:
    'The provider’s answer had expired. If that happens again, ask the administrator to check the server’s clock.',
  bad_id_token: `The answer does not carry the provider’s signature. ${TELL}`,
  sso_provider_not_found:
    'No single sign-on is set up for that address’s domain. Check it, or use another way.',
  saml_provider_disabled: 'This server has no single sign-on by address. Use another way.',
  identity_needs_linking:
    'An account already has your address. Sign in with its password, or reset that, and link the provider in Settings → Your account.',
  identity_already_exists: 'That sign-in belongs to another account here. Unlink it there first.',
  single_identity_not_deletable: 'That is your only way to sign in. Add another first.',
  email_conflict_identity_not_deletable:
    'That would leave your account without a verified address of its own. Keep it, or add another way first.',
  manual_linking_disabled: `Linking is turned off on this server. ${TELL}`,
  user_banned: 'This account is disabled. Ask the administrator to enable it.',
  signup_disabled: 'Signing up is turned off here. Ask whoever runs this server for an account.',
  otp_disabled: 'No account has this address. Check it for typing errors.',
  otp_expired: BAD_CODE,
  flow_state_expired: BAD_CODE,
  flow_state_not_found: BAD_CODE,
  bad_code_verifier: BAD_CODE,
  reauthentication_not_valid: BAD_CODE,
  pkce_code_verifier_not_found:
    'That link works only in the browser that asked for it. Sign in here, or ask for a new one.',
  reauthentication_needed: 'That took too long. Confirm that it is you, and try again.',
  mfa_verification_failed:
    'That code is wrong. Enter the one that the app shows now, and check its device’s clock.',
  mfa_verification_rejected: 'That code has been used. Wait for the app to show the next one.',
  mfa_challenge_expired: 'That took too long. Enter the code that the app shows now.',
  mfa_factor_not_found: 'That authenticator was removed meanwhile. Reload the page.',
  mfa_factor_name_conflict: 'Another of your authenticators has that name. Choose a different one.',
  insufficient_aal: 'That needs a code from your authenticator app. Sign in again.',
  bad_jwt: SESSION_ENDED,
  no_authorization: SESSION_ENDED,
  session_expired: SESSION_ENDED,
  session_not_found: SESSION_ENDED,
  refresh_token_not_found: SESSION_ENDED,
  refresh_token_already_used: SESSION_ENDED,
};

/** supabase-js turns this one answer into an error without a code. */
function codeOf({ name, code }: AuthError): string | undefined {
  return name === 'AuthSessionMissingError' ? 'session_not_found' : code;
}

/** An error from Auth, in words that say what to do next. */
class AuthProblem extends Error {
  override readonly name = 'AuthProblem';
  readonly code: string | undefined;

  constructor(error: AuthError) {
    super(explain(error), { cause: error });
    this.code = codeOf(error);
  }
}

export function isProblem(error: unknown, code: string): boolean {
  return error instanceof AuthProblem && error.code === code;
}

export function messageOfCode(code: string | null | undefined): string | undefined {
  return code && Object.hasOwn(MESSAGES, code) ? MESSAGES[code] : undefined;
}

function explain(error: AuthError): string {
  if (error.status === 429) {
    // Only the server knows how long the wait is.
    return /\d/.test(error.message) ? error.message : 'Too many attempts. Wait a few minutes.';
  }
  if (!isAuthRetryableFetchError(error)) return messageOfCode(codeOf(error)) ?? error.message;
  return error.status
    ? `The server is not answering properly (${error.status}). Try again in a minute.`
    : 'The server cannot be reached. Check your connection and try again.';
}

/** Rides out a short outage, and throws an `AuthProblem` for anything else. */
export function callAuth<Answer extends { error: AuthError | null }>(
  call: () => Promise<Answer>,
  signal?: AbortSignal,
): Promise<Answer> {
  async function attempt(): Promise<Answer> {
    const answer = await call();
    if (answer.error) throw new AuthProblem(answer.error);
    return answer;
  }
  return withRetries(attempt, {
    patienceMs: PATIENCE_MS,
    signal,
    mayPass: ({ cause }) => isAuthRetryableFetchError(cause),
  });
}
