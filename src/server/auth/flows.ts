/** The end of a sign-in that passes through a browser's address bar: a link's, or a provider's. */
import { createHash, randomUUID } from 'node:crypto';
import type { Context } from '../backend/context.ts';
import type { Session } from '../database/database.ts';
import { isSameSecret } from '../tokens.ts';
import { completeLink } from './pending-links.ts';
import { PROVIDER_FAILED } from './provider-faults.ts';
import { Refusal } from './refusal.ts';
import type { Asker, Fields } from './requests.ts';
import { assertEnabled, startSession, type Tokens } from './sessions.ts';
import { findUser, type User } from './users.ts';

const FLOW_LIFETIME = `interval '5 minutes'`;

export interface Flow extends Asker {
  /** The kind of link, or the provider. */
  type: string;
  /** The provider's own access token, which the client is given too. */
  providerToken?: string;
  /** The pending link that it ends in, if it is not a sign-in. */
  link?: string | null;
}

/** Where to send the browser: with a code for the client that has the verifier, or with a session. */
export async function finishFlow(
  context: Context,
  tx: Session,
  user: User,
  { returnTo, type, challenge, method, providerToken, link }: Flow,
): Promise<string> {
  assertEnabled(user);
  const url = new URL(returnTo);
  if (challenge) {
    const code = randomUUID();
    await tx.query(
      `insert into auth.flow_state (id, user_id, auth_code, authentication_method, provider_type,
         code_challenge, code_challenge_method, provider_access_token, linking_target_id)
       values (gen_random_uuid(), $1, $2, $3, $3, $4, $5, $6, $7)`,
      [user.id, code, type, challenge, method ?? 'plain', providerToken ?? null, link ?? null],
    );
    url.searchParams.set('code', code);
    return url.href;
  }
  const { user: _user, ...tokens } = await startSession(context, tx, user);
  const fields = { ...tokens, ...(providerToken ? { provider_token: providerToken } : { type }) };
  const pairs = Object.entries(fields).map(([name, value]) => [name, String(value)]);
  url.hash = new URLSearchParams(pairs).toString();
  return url.href;
}

/** The same for a sign-in that did not work. Clients look for the reason in either place. */
export function failedFlow(returnTo: string, { status, code, message }: Refusal): string {
  const url = new URL(returnTo);
  const error = status >= 500 || status === PROVIDER_FAILED ? 'server_error' : 'access_denied';
  const reason = { error, error_code: code, error_description: message };
  for (const [name, value] of Object.entries(reason)) url.searchParams.set(name, value);
  url.hash = new URLSearchParams(reason).toString();
  return url.href;
}

export function orFailedFlow(returnTo: string, finishing: Promise<string>): Promise<string> {
  return finishing.catch((error: unknown) => {
    if (error instanceof Refusal) return failedFlow(returnTo, error);
    throw error;
  });
}

interface Finished {
  user_id: string;
  code_challenge: string;
  code_challenge_method: string;
  provider_access_token: string | null;
  provider_type: string;
  linking_target_id: string | null;
  is_fresh: boolean;
}

export function exchangeCode(
  context: Context,
  { auth_code, code_verifier }: Fields,
): Promise<Tokens & { provider_token?: string }> {
  return context.database.transaction(async (tx) => {
    const { rows } = await tx.query<Finished>(
      `delete from auth.flow_state where auth_code = $1 and user_id is not null
       returning *, created_at > now() - ${FLOW_LIFETIME} as is_fresh`,
      [auth_code ?? ''],
    );
    const [flow] = rows;
    const user = flow && (await findUser(tx, 'id', flow.user_id));
    if (!user) throw new Refusal(404, 'flow_state_not_found', 'The code is wrong or was used');
    if (!flow.is_fresh) throw new Refusal(422, 'flow_state_expired', 'The code has expired');

    const verifier = code_verifier ?? '';
    const hashed = createHash('sha256').update(verifier).digest('base64url');
    const proof = flow.code_challenge_method === 's256' ? hashed : verifier;
    if (!isSameSecret(proof, flow.code_challenge)) {
      throw new Refusal(400, 'bad_code_verifier', 'The verifier does not match the challenge');
    }
    const { linking_target_id: id, provider_type: provider } = flow;
    const tokens = await (id
      ? completeLink(context, tx, user, { id, provider })
      : startSession(context, tx, user));
    return { ...tokens, provider_token: flow.provider_access_token ?? undefined };
  });
}
