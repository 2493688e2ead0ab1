/** What a signed-in person does to their own account. */
import { Hono, type Context as HonoContext } from 'hono';
import type { Context } from '../backend/context.ts';
import type { Session } from '../database/database.ts';
import {
  assertJustSignedIn,
  assertPassed,
  type Caller,
  callerOf,
  sessionHolderOf,
} from './callers.ts';
import { assertPasswordsOn, assertSignUpOpen } from './closed-ways.ts';
import { hashOfCode, mailCode, spendCode } from './mailed-codes.ts';
import { hashPassword, hasPassword } from './passwords.ts';
import { invalid, Refusal } from './refusal.ts';
import { askerOf, type AuthEnv, checkedEmail, type Fields } from './requests.ts';
import { endSession, shutOut } from './sessions.ts';
import {
  assertAddressFree,
  describeUser,
  type Metadata,
  saveEmailIdentity,
  updateUser,
  type User,
} from './users.ts';

/** A browser that was left signed in must not be enough to take the account for good. */
async function requireProof(tx: Session, caller: Caller, nonce: Fields['nonce']): Promise<void> {
  if (nonce) {
    const hash = hashOfCode(caller.user.email ?? '', nonce);
    if (await spendCode(tx, 'reauthentication', hash)) return;
    throw new Refusal(422, 'reauthentication_not_valid', 'Nonce has expired or is invalid');
  }
  assertJustSignedIn(caller, 'Sign in again, or give an emailed code');
}

/** A null removes its key. */
function merged(metadata: Metadata, changes: Metadata): Metadata {
  const entries = Object.entries({ ...metadata, ...changes });
  return Object.fromEntries(entries.filter(([, value]) => value !== null));
}

async function changeUser(context: Context, c: HonoContext<AuthEnv>): Promise<object> {
  const { database, settings } = context;
  const { data, password, email, nonce } = c.var.body;
  const { user: before } = await callerOf(context, database, c.req);
  const hash = password == null ? undefined : await hashPassword(password, settings);
  const isSamePassword = password != null && (await hasPassword(before, password));
  const newEmail = email && email !== before.email ? checkedEmail(email) : undefined;
  if (hash || newEmail) assertPasswordsOn(settings);
  if (newEmail && before.is_anonymous) assertSignUpOpen(settings);

  return database.transaction(async (tx) => {
    const caller = await callerOf(context, tx, c.req);
    let user: User = caller.user;
    if (hash || newEmail) await requireProof(tx, caller, nonce);
    if (isSamePassword) throw new Refusal(422, 'same_password', 'That is the present password');
    if (data) {
      const raw_user_meta_data = merged(user.raw_user_meta_data, data);
      user = await updateUser(tx, user, { raw_user_meta_data });
    }
    if (hash) {
      await updateUser(tx, user, { encrypted_password: hash });
      user = await shutOut(tx, user, caller.sessionId);
      if (user.email) user = await saveEmailIdentity(tx, user);
    }
    if (newEmail) {
      await assertAddressFree(tx, newEmail);
      user = await updateUser(tx, user, { email_change: newEmail });
      user = await mailCode(context, tx, user, 'email_change', askerOf(c, context));
    }
    return describeUser(tx, user);
  });
}

export function accountRoutes(context: Context): Hono<AuthEnv> {
  const { database } = context;
  return new Hono<AuthEnv>()
    .get('/user', async (c) => {
      const { user } = await sessionHolderOf(context, database, c.req);
      return c.json(await describeUser(database, user));
    })
    .put('/user', async (c) => c.json(await changeUser(context, c)))
    .get('/reauthenticate', async (c) => {
      assertPasswordsOn(context.settings);
      await database.transaction(async (tx) => {
        const { user } = await callerOf(context, tx, c.req);
        if (!user.email) throw invalid('Reauthentication requires an email address');
        await mailCode(context, tx, user, 'reauthentication', askerOf(c, context));
      });
      return c.json({});
    })
    .post('/logout', async (c) => {
      const scope = c.req.query('scope') ?? 'local';
      await database.transaction(async (tx) => {
        const caller = await sessionHolderOf(context, tx, c.req);
        const { user, sessionId } = caller;
        // `signOut()` asks for all by default, and must still end a session that may do no more.
        if (scope === 'local' || (scope === 'global' && caller.owesFactor)) {
          return endSession(tx, sessionId);
        }
        assertPassed(caller);
        if (scope === 'others') await shutOut(tx, user, sessionId);
        else if (scope === 'global') await shutOut(tx, user);
        else throw invalid('The scope must be global, local or others');
      });
      return c.body(null, 204);
    });
}
