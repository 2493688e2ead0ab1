/** Who sent a request that needs a session. */
import type { HonoRequest } from 'hono';
import type { Context } from '../backend/context.ts';
import { queryValue, type Session } from '../database/database.ts';
import { claimsOfToken } from '../tokens.ts';
import { hasFactor } from './factors.ts';
import { Refusal } from './refusal.ts';
import { levelOf } from './sessions.ts';
import { findUser, type User } from './users.ts';

const JUST_SIGNED_IN_MS = 15 * 60 * 1000;

export interface Caller {
  user: User;
  sessionId: string;
  signedInAt: number;
  /** The account has a second factor, and this session has not passed it. */
  owesFactor: boolean;
}

/** Only for what someone must be able to do before they have passed their second factor. */
export async function sessionHolderOf(
  { secrets }: Context,
  session: Session,
  request: HonoRequest,
): Promise<Caller> {
  const bearer = /^Bearer (.+)/.exec(request.header('authorization') ?? '')?.[1];
  if (!bearer) throw new Refusal(401, 'no_authorization', 'This endpoint requires a Bearer token');
  const claims = await claimsOfToken(bearer, secrets).catch(() => undefined);
  if (!claims?.sub || !claims.session_id) {
    throw new Refusal(403, 'bad_jwt', 'The token has expired or is not valid');
  }
  const sessionId = claims.session_id;
  const user = await findUser(session, 'id', claims.sub);
  if (!user) throw new Refusal(403, 'user_not_found', 'The account no longer exists');
  const sql = 'select created_at from auth.sessions where id = $1';
  const createdAt = await queryValue<string>(session, sql, [sessionId]);
  if (!createdAt) throw new Refusal(403, 'session_not_found', 'This session has ended');

  const hasPassed = claims.aal === 'aal2' && (await levelOf(session, sessionId)) === 'aal2';
  const owesFactor = !hasPassed && (await hasFactor(session, user));
  return { user, sessionId, signedInAt: Date.parse(createdAt), owesFactor };
}

export function assertPassed({ owesFactor }: Caller): void {
  if (owesFactor) throw new Refusal(403, 'insufficient_aal', 'Pass the second factor first');
}

export function assertJustSignedIn({ signedInAt }: Caller, advice = 'Sign in again first'): void {
  if (Date.now() - signedInAt < JUST_SIGNED_IN_MS) return;
  throw new Refusal(400, 'reauthentication_needed', advice);
}

export async function callerOf(...args: Parameters<typeof sessionHolderOf>): Promise<Caller> {
  const caller = await sessionHolderOf(...args);
  assertPassed(caller);
  return caller;
}
