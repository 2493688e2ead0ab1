/** Asking for a mailed link or code, and signing in with one. */
import { Hono, type Context as HonoContext } from 'hono';
import type { Context } from '../backend/context.ts';
import type { Session } from '../database/database.ts';
import type { MailKind } from '../mail/messages.ts';
import { assertPasswordsOn, assertSignUpOpen } from './closed-ways.ts';
import { finishFlow, orFailedFlow } from './flows.ts';
import { hashOfCode, mailCode, NO_CODES, spendCode, unseal } from './mailed-codes.ts';
import { invalid, Refusal } from './refusal.ts';
import { askerOf, type AuthEnv, checkedEmail, returnAddress } from './requests.ts';
import { startSession } from './sessions.ts';
import {
  assertAddressFree,
  createEmailUser,
  findUser,
  now,
  saveEmailIdentity,
  updateUser,
  type User,
} from './users.ts';

/** The kinds of mail whose codes each `type` accepts. A reauthentication code signs nobody in. */
const ACCEPTED = new Map<string, MailKind[]>([
  ['signup', ['signup']],
  ['recovery', ['recovery']],
  ['email_change', ['email_change']],
  ['magiclink', ['magiclink', 'signup']],
  ['email', ['magiclink', 'signup']],
]);

async function acceptProof(tx: Session, user: User, kind: MailKind): Promise<User> {
  const email_confirmed_at = now();
  let changes: Partial<User> = { email_confirmed_at };
  if (kind === 'email_change') {
    const email = user.email_change ?? '';
    await assertAddressFree(tx, email);
    // What was mailed to the old address opens the account no longer.
    changes = { ...NO_CODES, email, email_confirmed_at };
  } else if (user.email_confirmed_at) {
    return user;
  } else if (kind !== 'signup') {
    // The address's owner has not vouched for the sign-up, whose password may be a stranger's.
    changes = { email_confirmed_at, encrypted_password: null, confirmation_token: null };
  }
  return saveEmailIdentity(tx, await updateUser(tx, user, changes));
}

function kindsFor(type: string | null | undefined): MailKind[] {
  const kinds = ACCEPTED.get(type ?? '');
  if (!kinds) throw invalid('Invalid email verification type');
  return kinds;
}

async function redeem(
  { settings }: Context,
  tx: Session,
  kinds: MailKind[],
  hash: string | undefined,
): Promise<User> {
  assertPasswordsOn(settings);
  for (const kind of kinds) {
    const user = await spendCode(tx, kind, hash);
    if (user) return acceptProof(tx, user, kind);
  }
  throw new Refusal(403, 'otp_expired', 'Token has expired or is invalid');
}

export function mailRoutes(context: Context): Hono<AuthEnv> {
  const { database, secrets, settings } = context;

  /** Mails the account that `recipient` gives, if it gives one, and does not say whether it did. */
  async function send(
    c: HonoContext<AuthEnv>,
    kind: MailKind,
    recipient: (tx: Session, user: User | undefined, email: string) => Promise<User | undefined>,
  ): Promise<Response> {
    assertPasswordsOn(settings);
    const email = checkedEmail(c.var.body.email);
    await database.transaction(async (tx) => {
      const user = await recipient(tx, await findUser(tx, 'email', email), email);
      if (user) await mailCode(context, tx, user, kind, askerOf(c, context));
    });
    return c.json({});
  }

  return new Hono<AuthEnv>()
    .post('/recover', (c) => send(c, 'recovery', async (_tx, user) => user))
    .post('/otp', (c) =>
      send(c, 'magiclink', async (tx, user, email) => {
        const { create_user, data } = c.var.body;
        if (user) return user;
        if (create_user === false)
          throw new Refusal(422, 'otp_disabled', 'Signups not allowed for otp');
        assertSignUpOpen(settings);
        return createEmailUser(tx, { email, raw_user_meta_data: data ?? {} });
      }),
    )
    .post('/resend', (c) => {
      const { type } = c.var.body;
      if (type !== 'signup' && type !== 'email_change') {
        throw invalid('The type must be signup or email_change');
      }
      const isPending = (user?: User): boolean =>
        type === 'signup' ? user?.email_confirmed_at === null : Boolean(user?.email_change);
      return send(c, type, async (_tx, user) => (isPending(user) ? user : undefined));
    })
    .post('/verify', async (c) => {
      const { type, token_hash, email, token } = c.var.body;
      const kinds = kindsFor(type);
      const hash = token_hash
        ? unseal(token_hash, secrets)?.hash
        : hashOfCode(email ?? '', token ?? '');
      return c.json(
        await database.transaction(async (tx) =>
          startSession(context, tx, await redeem(context, tx, kinds, hash)),
        ),
      );
    })
    .get('/verify', async (c) => {
      const { type = '', token = '' } = c.req.query();
      const [kinds, link] = [kindsFor(type), unseal(token, secrets)];
      const flow = { ...link, type, returnTo: returnAddress(c, context) };
      const finishing = database.transaction(async (tx) =>
        finishFlow(context, tx, await redeem(context, tx, kinds, link?.hash), flow),
      );
      return c.redirect(await orFailedFlow(flow.returnTo, finishing), 303);
    });
}
