import { randomUUID } from 'node:crypto';
import { SignJWT } from 'jose';
import type { Context } from '../backend/context.ts';
import { randomSecret } from '../data-folder.ts';
import { queryValue, type Session } from '../database/database.ts';
import { signingKey } from '../tokens.ts';
import { NO_CODES } from './mailed-codes.ts';
import { Refusal } from './refusal.ts';
import { describeUser, findUser, now, updateUser, type User } from './users.ts';

/** What supabase-js calls a session. */
export interface Tokens {
  access_token: string;
  refresh_token: string;
  token_type: 'bearer';
  expires_in: number;
  expires_at: number;
  user: object;
}

export function assertEnabled({ banned_until }: User): void {
  const isDisabled = banned_until !== null && Date.parse(banned_until) > Date.now();
  if (isDisabled) throw new Refusal(400, 'user_banned', 'User is banned');
}

const HAS_PASSED = `
  select exists (
    select from auth.sessions join auth.mfa_factors on mfa_factors.id = factor_id
    where sessions.id = $1
  )`;

/** The second level is that of a session which has passed a factor that the account still has. */
export async function levelOf(session: Session, sessionId: string): Promise<'aal1' | 'aal2'> {
  return (await queryValue<boolean>(session, HAS_PASSED, [sessionId])) ? 'aal2' : 'aal1';
}

async function issueTokens(
  { secrets, settings }: Context,
  tx: Session,
  account: User,
  { session_id, token }: { session_id: string; token: string },
): Promise<Tokens> {
  assertEnabled(account);
  const user = await updateUser(tx, account, { last_sign_in_at: now() });
  const expires_in = settings.TOKEN_SECONDS;
  const expires_at = Math.floor(Date.now() / 1000) + expires_in;
  const access_token = await new SignJWT({
    sub: user.id,
    aud: 'authenticated',
    role: 'authenticated',
    email: user.email ?? undefined,
    session_id,
    aal: await levelOf(tx, session_id),
    is_anonymous: user.is_anonymous,
    app_metadata: user.raw_app_meta_data,
    user_metadata: user.raw_user_meta_data,
  })
    .setProtectedHeader({ alg: 'HS256', typ: 'JWT' })
    .setIssuedAt()
    .setExpirationTime(expires_at)
    .setJti(randomUUID())
    .sign(signingKey(secrets));
  return {
    access_token,
    refresh_token: token,
    token_type: 'bearer',
    expires_in,
    expires_at,
    user: await describeUser(tx, user),
  };
}

async function addRefreshToken(
  tx: Session,
  user: User,
  sessionId: string,
  parent: string | null,
): Promise<string> {
  const token = randomSecret();
  await tx.query(
    `insert into auth.refresh_tokens (id, token, user_id, session_id, parent)
     values (gen_random_uuid(), $1, $2, $3, $4)`,
    [token, user.id, sessionId, parent],
  );
  return token;
}

/** Every way of signing in ends here. */
export async function startSession(context: Context, tx: Session, user: User): Promise<Tokens> {
  const id = randomUUID();
  await tx.query('insert into auth.sessions (id, user_id) values ($1, $2)', [id, user.id]);
  const token = await addRefreshToken(tx, user, id, null);
  return issueTokens(context, tx, user, { session_id: id, token });
}

/** Records that a session has passed a factor. No token from before then gains by it. */
export async function raiseSession(
  context: Context,
  tx: Session,
  user: User,
  id: string,
  factorId: string,
): Promise<Tokens> {
  await tx.query('update auth.sessions set factor_id = $2 where id = $1', [id, factorId]);
  return renewSession(context, tx, user, id);
}

/** New tokens for a session whose account has changed. */
export async function renewSession(
  context: Context,
  tx: Session,
  user: User,
  id: string,
): Promise<Tokens> {
  await tx.query('delete from auth.refresh_tokens where session_id = $1', [id]);
  const token = await addRefreshToken(tx, user, id, null);
  return issueTokens(context, tx, user, { session_id: id, token });
}

/** A spent token is forgiven to a second tab, and to a client that lost the answer to it. */
const PRESENTED_TOKEN = `
  select presented.session_id, presented.revoked as is_spent, (
    select token from auth.refresh_tokens as live
    where live.session_id = presented.session_id and not live.revoked
      and (live.parent = presented.token or presented.updated_at > now() - interval '10 seconds')
    limit 1
  ) as successor
  from auth.refresh_tokens as presented where token = $1`;

interface Presented {
  session_id: string;
  is_spent: boolean;
  successor: string | null;
}

export async function refreshSession(context: Context, token: string): Promise<Tokens> {
  const tokens = await context.database.transaction(async (tx) => {
    const owner = 'select user_id from auth.refresh_tokens where token = $1';
    const userId = await queryValue<string>(tx, owner, [token]);
    const user = userId && (await findUser(tx, 'id', userId));
    const [presented] = (await tx.query<Presented>(PRESENTED_TOKEN, [token])).rows;
    if (!user || !presented) {
      const message = 'Invalid Refresh Token: Refresh Token Not Found';
      throw new Refusal(400, 'refresh_token_not_found', message);
    }
    const { session_id, is_spent, successor } = presented;
    if (!is_spent) {
      const spend = 'update auth.refresh_tokens set revoked = true, updated_at = now()';
      await tx.query(`${spend} where token = $1`, [token]);
      const next = await addRefreshToken(tx, user, session_id, token);
      return issueTokens(context, tx, user, { session_id, token: next });
    }
    if (successor) return issueTokens(context, tx, user, { session_id, token: successor });
    // Someone has a copy of this session. Its end is committed, and refused afterwards.
    await endSession(tx, session_id);
    return undefined;
  });
  if (tokens) return tokens;
  throw new Refusal(400, 'refresh_token_already_used', 'Invalid Refresh Token: Already Used');
}

export async function endSession(tx: Session, id: string): Promise<void> {
  await tx.query('delete from auth.sessions where id = $1', [id]);
}

/** Ends the account's sessions, and every link, code and half-finished sign-in that could begin one. */
export async function shutOut(tx: Session, user: User, keptSession?: string): Promise<User> {
  await tx.query('delete from auth.sessions where user_id = $1 and id is distinct from $2', [
    user.id,
    keptSession ?? null,
  ]);
  await tx.query('delete from auth.flow_state where user_id = $1', [user.id]);
  return updateUser(tx, user, NO_CODES);
}

/**
 * Each refresh leaves a row, and a wall screen refreshes every hour for months. The parent of a live
 * token stays, because a client that lost its answer still holds it.
 */
export async function pruneSignIns(session: Session): Promise<void> {
  await session.script(`
    delete from auth.flow_state where created_at < now() - interval '1 day';
    delete from auth.pending_links where created_at < now() - interval '1 day';
    delete from auth.audit_log_entries where created_at < now() - interval '30 days';
    delete from auth.refresh_tokens as spent
    where revoked and updated_at < now() - interval '30 days' and not exists (
      select from auth.refresh_tokens as live
      where live.session_id = spent.session_id and not live.revoked and live.parent = spent.token
    )`);
}
