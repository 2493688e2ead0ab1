/**
 * A mail proves an address by a six-digit code, or by a link that stands for the same code. The
 * account keeps a hash of the latest one of each kind.
 */
import { createHash, createHmac, randomInt } from 'node:crypto';
import type { Context } from '../backend/context.ts';
import type { Secrets } from '../data-folder.ts';
import type { Session } from '../database/database.ts';
import { CODE_SECONDS, composeMail, type MailKind } from '../mail/messages.ts';
import { isSameSecret } from '../tokens.ts';
import type { Asker } from './requests.ts';
import { findUser, now, updateUser, type User } from './users.ts';

const COLUMNS = {
  signup: ['confirmation_token', 'confirmation_sent_at'],
  recovery: ['recovery_token', 'recovery_sent_at'],
  magiclink: ['recovery_token', 'recovery_sent_at'],
  email_change: ['email_change_token_new', 'email_change_sent_at'],
  reauthentication: ['reauthentication_token', 'reauthentication_sent_at'],
} as const satisfies Record<MailKind, [hash: keyof User, sentAt: keyof User]>;

export const NO_CODES: Partial<User> = {
  ...Object.fromEntries(Object.values(COLUMNS).map(([column]) => [column, null])),
  email_change: null,
};

/** The app's pages that redeem a link themselves, as with the templates in supabase/templates. */
const APP_PAGES = ['/sign-in', '/new-password'];

/** What a link's token holds. The challenge is that of the client that asked for it. */
export interface LinkContent extends Omit<Asker, 'returnTo'> {
  hash: string;
}

/** Any other length could hold the end of the address, and so hash the same under another name. */
export function hashOfCode(email: string, code: string): string | undefined {
  if (!/^\d{6}$/.test(code)) return undefined;
  return createHash('sha256')
    .update(email + code)
    .digest('hex');
}

function signature(content: string, secrets: Secrets): string {
  return createHmac('sha256', secrets.jwtSecret).update(`link ${content}`).digest('base64url');
}

/**
 * Anyone could work out all million hashes and try each without naming the account, past its limit
 * on guesses. So a link carries its hash under a signature.
 */
function seal(link: LinkContent, secrets: Secrets): string {
  const content = Buffer.from(JSON.stringify(link)).toString('base64url');
  return `${content}.${signature(content, secrets)}`;
}

export function unseal(token: string, secrets: Secrets): LinkContent | undefined {
  const [content = '', given] = token.split('.');
  if (!isSameSecret(given, signature(content, secrets))) return undefined;
  return JSON.parse(Buffer.from(content, 'base64url').toString()) as LinkContent;
}

/**
 * A link straight to the app is spent only when the page runs, in whichever browser, and not when a
 * mail scanner fetches it. Any other client gets the usual kind, which GET /verify spends.
 */
function linkTo(returnTo: string, type: MailKind, token: string): string {
  if (APP_PAGES.includes(new URL(returnTo).pathname)) {
    return `${returnTo}#${new URLSearchParams({ token_hash: token, type }).toString()}`;
  }
  const query = new URLSearchParams({ token, type, redirect_to: returnTo });
  return new URL(`/auth/v1/verify?${query.toString()}`, returnTo).href;
}

export interface Issued {
  user: User;
  to: string;
  code: string;
  link: string;
}

/** Replaces the account's last code of this kind. */
export async function issueCode(
  { secrets }: Context,
  tx: Session,
  account: User,
  kind: MailKind,
  { returnTo, ...challenge }: Asker,
): Promise<Issued> {
  const to = (kind === 'email_change' ? account.email_change : account.email) ?? '';
  const code = String(randomInt(1_000_000)).padStart(6, '0');
  const hash = hashOfCode(to, code)!;
  const [column, sentAt] = COLUMNS[kind];
  const user = await updateUser(tx, account, { [column]: hash, [sentAt]: now() });
  return { user, to, code, link: linkTo(returnTo, kind, seal({ hash, ...challenge }, secrets)) };
}

export async function mailCode(...args: Parameters<typeof issueCode>): Promise<User> {
  const [{ outbox }, , , kind] = args;
  const { user, to, code, link } = await issueCode(...args);
  outbox.post(composeMail(kind, to, code, kind === 'reauthentication' ? undefined : link));
  return user;
}

/** Uses a code up. Resolves to its account, or to nothing if it is wrong, used or expired. */
export async function spendCode(
  tx: Session,
  kind: MailKind,
  hash: string | undefined,
): Promise<User | undefined> {
  const [column, sentAt] = COLUMNS[kind];
  const user = hash === undefined ? undefined : await findUser(tx, column, hash);
  const isFresh = user && Date.now() - Date.parse(user[sentAt] ?? '') < CODE_SECONDS * 1000;
  return isFresh ? updateUser(tx, user, { [column]: null }) : undefined;
}
