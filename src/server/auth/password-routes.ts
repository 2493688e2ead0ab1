/** Signing up, and the route that gives tokens for a password, a refresh token or a flow's code. */
import { randomUUID } from 'node:crypto';
import { Hono } from 'hono';
import type { Context } from '../backend/context.ts';
import { assertPasswordsOn, assertSignUpOpen } from './closed-ways.ts';
import { exchangeCode } from './flows.ts';
import { mailCode } from './mailed-codes.ts';
import { hashPassword, hasPassword } from './passwords.ts';
import { invalid, Refusal } from './refusal.ts';
import { type Asker, askerOf, type AuthEnv, checkedEmail, type Fields } from './requests.ts';
import { refreshSession, startSession, type Tokens } from './sessions.ts';
import { createEmailUser, describeUser, findUser, insertUser, now, updateUser } from './users.ts';

function signUpAnonymously(context: Context, { data }: Fields): Promise<Tokens> {
  return context.database.transaction(async (tx) => {
    const user = await insertUser(tx, { is_anonymous: true, raw_user_meta_data: data ?? {} });
    return startSession(context, tx, user!);
  });
}

/** Looks like a new account, so that signing up does not tell a stranger who has one. */
function madeUpUser(email: string, data: object): object {
  const [created_at, role] = [now(), 'authenticated'];
  const app_metadata = { provider: 'email', providers: ['email'] };
  const times = { created_at, updated_at: created_at, confirmation_sent_at: created_at };
  const user = { id: randomUUID(), aud: role, role, email, phone: '', is_anonymous: false };
  return { ...user, ...times, app_metadata, user_metadata: data, identities: [] };
}

async function signUp(context: Context, body: Fields, asker: Asker): Promise<object> {
  const { database, settings } = context;
  assertPasswordsOn(settings);
  assertSignUpOpen(settings);
  if (!body.password) throw invalid('Signup requires a valid password');
  const email = checkedEmail(body.email);
  const values = {
    encrypted_password: await hashPassword(body.password, settings),
    email_confirmed_at: settings.CONFIRM_EMAIL ? null : now(),
    raw_user_meta_data: body.data ?? {},
  };
  const isRepeat = await hasPassword(await findUser(database, 'email', email), body.password);

  return database.transaction(async (tx) => {
    const created = await createEmailUser(tx, { email, ...values });
    if (!settings.CONFIRM_EMAIL) {
      if (!created) throw new Refusal(422, 'user_already_exists', 'User already registered');
      return startSession(context, tx, created);
    }
    let user = created ?? (await findUser(tx, 'email', email));
    if (!user || user.email_confirmed_at) return madeUpUser(email, values.raw_user_meta_data);
    if (!created && !isRepeat) {
      // Either password may be a stranger's, who hopes that the address's owner will confirm it.
      const { raw_user_meta_data } = values;
      user = await updateUser(tx, user, { encrypted_password: null, raw_user_meta_data });
    }
    return describeUser(tx, await mailCode(context, tx, user, 'signup', asker));
  });
}

async function signIn(context: Context, { email, password }: Fields): Promise<Tokens> {
  assertPasswordsOn(context.settings);
  if (!email) throw invalid('Missing email');
  const wrong = new Refusal(400, 'invalid_credentials', 'Invalid login credentials');
  const checked = await findUser(context.database, 'email', email);
  if (!checked || !(await hasPassword(checked, password ?? ''))) throw wrong;

  return context.database.transaction(async (tx) => {
    // The password may have been changed while it was being checked.
    const user = await findUser(tx, 'id', checked.id);
    if (user?.encrypted_password !== checked.encrypted_password) throw wrong;
    if (user.email_confirmed_at) return startSession(context, tx, user);
    throw new Refusal(400, 'email_not_confirmed', 'Email not confirmed');
  });
}

export function passwordRoutes(context: Context): Hono<AuthEnv> {
  return new Hono<AuthEnv>()
    .post('/signup', async (c) => {
      const { body } = c.var;
      const isAnonymous = body.email == null && body.password == null;
      if (isAnonymous) return c.json(await signUpAnonymously(context, body));
      return c.json(await signUp(context, body, askerOf(c, context)));
    })
    .post('/token', async (c) => {
      const { body } = c.var;
      switch (c.req.query('grant_type')) {
        case 'password':
          return c.json(await signIn(context, body));
        case 'refresh_token':
          return c.json(await refreshSession(context, body.refresh_token ?? ''));
        case 'pkce':
          return c.json(await exchangeCode(context, body));
        default:
          throw new Refusal(400, 'invalid_credentials', 'unsupported_grant_type');
      }
    });
}
