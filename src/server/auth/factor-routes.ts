/** What `supabase.auth.mfa` calls. */
import { Hono } from 'hono';
import type { Context } from '../backend/context.ts';
import { queryValue, type Session } from '../database/database.ts';
import { assertPassed, type Caller, callerOf, sessionHolderOf } from './callers.ts';
import { addFactor, type Factor, findFactor, spendFactorCode } from './factors.ts';
import { invalid, Refusal } from './refusal.ts';
import type { AuthEnv } from './requests.ts';
import { raiseSession } from './sessions.ts';

const CHALLENGE_SECONDS = 300;
const IS_FRESH = `created_at > now() - interval '${CHALLENGE_SECONDS} seconds'`;

async function challenge(tx: Session, factor: Factor): Promise<object> {
  await tx.query(`delete from auth.mfa_challenges where factor_id = $1 and not ${IS_FRESH}`, [
    factor.id,
  ]);
  const sql = 'insert into auth.mfa_challenges (factor_id) values ($1) returning id';
  const id = await queryValue<string>(tx, sql, [factor.id]);
  return { id, type: 'totp', expires_at: Math.floor(Date.now() / 1000) + CHALLENGE_SECONDS };
}

async function spendChallenge(tx: Session, factor: Factor, id: string): Promise<void> {
  const sql = `delete from auth.mfa_challenges where factor_id = $1 and id::text = $2 and ${IS_FRESH}`;
  if ((await tx.query(sql, [factor.id, id])).count > 0) return;
  throw new Refusal(422, 'mfa_challenge_expired', 'The challenge has expired or was used');
}

/** A session from before the factor may be the very one that its owner is worried about. */
async function endUnpassedSessions(tx: Session, { user, sessionId }: Caller): Promise<void> {
  const sql = 'delete from auth.sessions where user_id = $1 and id <> $2 and factor_id is null';
  await tx.query(sql, [user.id, sessionId]);
}

/** The other sessions that it let in end, since the phone may be in a stranger's hands. */
async function removeFactor(tx: Session, { sessionId }: Caller, { id }: Factor): Promise<void> {
  await tx.query('delete from auth.sessions where factor_id = $1 and id <> $2', [id, sessionId]);
  await tx.query('update auth.sessions set factor_id = null where factor_id = $1', [id]);
  await tx.query('delete from auth.mfa_factors where id = $1', [id]);
}

export function factorRoutes(context: Context): Hono<AuthEnv> {
  const { database, siteUrl } = context;
  return new Hono<AuthEnv>()
    .post('/factors', (c) =>
      database.transaction(async (tx) => {
        const { factor_type, friendly_name, issuer } = c.var.body;
        const { user } = await callerOf(context, tx, c.req);
        if (user.is_anonymous) {
          throw new Refusal(403, 'no_authorization', 'An anonymous user cannot have a factor');
        }
        if (factor_type !== 'totp') throw invalid('The factor_type must be totp');
        const shownAs = issuer || new URL(siteUrl).hostname;
        return c.json(await addFactor(tx, user, friendly_name ?? '', shownAs));
      }),
    )
    .post('/factors/:id/challenge', (c) =>
      database.transaction(async (tx) => {
        const { user } = await sessionHolderOf(context, tx, c.req);
        return c.json(await challenge(tx, await findFactor(tx, user, c.req.param('id'))));
      }),
    )
    .post('/factors/:id/verify', (c) =>
      database.transaction(async (tx) => {
        const { challenge_id, code } = c.var.body;
        const caller = await sessionHolderOf(context, tx, c.req);
        const factor = await findFactor(tx, caller.user, c.req.param('id'));
        if (factor.status === 'unverified') {
          // Otherwise a factor that was begun earlier would be a way round the real one.
          assertPassed(caller);
          await endUnpassedSessions(tx, caller);
        }
        await spendChallenge(tx, factor, challenge_id ?? '');
        await spendFactorCode(tx, factor, code ?? '');
        return c.json(await raiseSession(context, tx, caller.user, caller.sessionId, factor.id));
      }),
    )
    .delete('/factors/:id', (c) =>
      database.transaction(async (tx) => {
        const caller = await callerOf(context, tx, c.req);
        const factor = await findFactor(tx, caller.user, c.req.param('id'));
        await removeFactor(tx, caller, factor);
        return c.json({ id: factor.id });
      }),
    );
}
