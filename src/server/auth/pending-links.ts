/**
 * A link is made only when the client that asked for it hands in the flow's code. Were it made at
 * the callback, anyone could send a colleague the provider's address and be given their identity.
 */
import type { Context } from '../backend/context.ts';
import type { Session } from '../database/database.ts';
import { linkIdentity } from './identities.ts';
import { Refusal } from './refusal.ts';
import { renewSession, type Tokens } from './sessions.ts';
import { findUser, type IdentityClaims, type User } from './users.ts';

const sessionEnded = (): Refusal =>
  new Refusal(403, 'session_not_found', 'The session that asked for the link has ended');

export async function beginLink(tx: Session, id: string, sessionId: string): Promise<void> {
  await tx.query('insert into auth.pending_links (id, session_id) values ($1, $2)', [
    id,
    sessionId,
  ]);
}

/** Keeps what the provider said, and resolves to the account that asked. */
export async function holdLink(tx: Session, id: string, claims: IdentityClaims): Promise<User> {
  const { rows } = await tx.query<{ user_id: string }>(
    `update auth.pending_links as link set claims = $2 from auth.sessions
     where link.id = $1 and sessions.id = session_id returning user_id`,
    [id, claims],
  );
  const user = rows[0] && (await findUser(tx, 'id', rows[0].user_id));
  if (!user) throw sessionEnded();
  return user;
}

/** The session that asked carries on, so it is not asked for its second factor again. */
export async function completeLink(
  context: Context,
  tx: Session,
  user: User,
  { id, provider }: { id: string; provider: string },
): Promise<Tokens> {
  const sql = 'delete from auth.pending_links where id = $1 returning session_id, claims';
  const [link] = (await tx.query<{ session_id: string; claims: IdentityClaims }>(sql, [id])).rows;
  if (!link) throw sessionEnded();
  const linked = await linkIdentity(tx, user, provider, link.claims);
  return renewSession(context, tx, linked, link.session_id);
}
