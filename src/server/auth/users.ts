/** Accounts, and the identities by which they sign in. The tables are shaped as Supabase's. */
import { randomUUID } from 'node:crypto';
import type { Session } from '../database/database.ts';
import { factorsOf } from './factors.ts';
import { Refusal } from './refusal.ts';

export type Metadata = Record<string, unknown>;

export interface User {
  id: string;
  email: string | null;
  encrypted_password: string | null;
  email_confirmed_at: string | null;
  confirmation_token: string | null;
  confirmation_sent_at: string | null;
  recovery_token: string | null;
  recovery_sent_at: string | null;
  /** The address that the account has asked to move to. */
  email_change: string | null;
  email_change_token_new: string | null;
  email_change_sent_at: string | null;
  reauthentication_token: string | null;
  reauthentication_sent_at: string | null;
  raw_app_meta_data: Metadata;
  raw_user_meta_data: Metadata;
  is_anonymous: boolean;
  banned_until: string | null;
  last_sign_in_at: string | null;
  created_at: string;
  updated_at: string;
}

export const now = (): string => new Date().toISOString();

/** In a transaction this holds the account, so that two requests about it take turns. */
export async function findUser(
  session: Session,
  column: keyof User,
  value: string,
): Promise<User | undefined> {
  const sql = `select * from auth.users where ${column} = $1 for no key update`;
  return (await session.query<User>(sql, [value])).rows[0];
}

export async function assertAddressFree(session: Session, email: string): Promise<void> {
  if (!(await findUser(session, 'email', email))) return;
  throw new Refusal(422, 'email_exists', 'Another account has this address');
}

export async function updateUser(
  session: Session,
  user: User,
  changes: Partial<User>,
): Promise<User> {
  const entries = Object.entries({ ...changes, updated_at: now() });
  const assignments = entries.map(([column], index) => `${column} = $${index + 2}`);
  const { rows } = await session.query<User>(
    `update auth.users set ${assignments.join(', ')} where id = $1 returning *`,
    [user.id, ...entries.map(([, value]) => value)],
  );
  return rows[0] ?? user;
}

/** Resolves to nothing if the address is taken. */
export async function insertUser(
  session: Session,
  values: Partial<User>,
): Promise<User | undefined> {
  const entries = Object.entries({ id: randomUUID(), ...values });
  const { rows } = await session.query<User>(
    `insert into auth.users (${entries.map(([column]) => column).join(', ')})
     values (${entries.map((_, index) => `$${index + 1}`).join(', ')})
     on conflict do nothing returning *`,
    entries.map(([, value]) => value),
  );
  return rows[0];
}

const SAVE_IDENTITY = `
  insert into auth.identities (id, user_id, provider, provider_id, identity_data, last_sign_in_at)
  values (gen_random_uuid(), $1, $2, $3, $4, now())
  on conflict (provider, provider_id) do update
  set identity_data = excluded.identity_data, last_sign_in_at = now(), updated_at = now()`;

/** What a provider says of a person. `sub` is its id for them. */
export type IdentityClaims = Metadata & { sub: string; iss?: string; email?: string | null };

/** Two issuers may use one id for different people. */
export function providerIdOf({ iss, sub }: IdentityClaims): string {
  return iss ? `${iss} ${sub}` : sub;
}

export async function saveIdentity(
  session: Session,
  user: User,
  provider: string,
  claims: IdentityClaims,
): Promise<User> {
  await session.query(SAVE_IDENTITY, [user.id, provider, providerIdOf(claims), claims]);
  return noteProviders(session, user);
}

/** Brings the account's list of providers into line with its identities. */
export async function noteProviders(session: Session, user: User): Promise<User> {
  const providers = [...new Set((await identitiesOf(session, user)).map((it) => it.provider))];
  const raw_app_meta_data = { ...user.raw_app_meta_data, provider: providers[0], providers };
  return updateUser(session, user, { raw_app_meta_data });
}

/** Records the account's own address as a way in. */
export async function saveEmailIdentity(session: Session, user: User): Promise<User> {
  const email_verified = user.email_confirmed_at !== null;
  const claims = { sub: user.id, email: user.email, email_verified, phone_verified: false };
  const raw_user_meta_data = { ...user.raw_user_meta_data, ...claims };
  const described = await updateUser(session, user, { raw_user_meta_data });
  return saveIdentity(session, described, 'email', claims);
}

/** An account that signs in by its address. Resolves to nothing if that is taken. */
export async function createEmailUser(
  session: Session,
  values: Partial<User> & { email: string },
): Promise<User | undefined> {
  const user = await insertUser(session, values);
  return user && saveEmailIdentity(session, user);
}

export interface Identity {
  identity_id: string;
  provider: string;
  email: string | null;
  identity_data: IdentityClaims;
}

export async function identitiesOf(session: Session, user: User): Promise<Identity[]> {
  const { rows } = await session.query<Identity>(
    `select id as identity_id, provider_id as id, user_id, identity_data, provider, email,
       coalesce(last_sign_in_at, created_at) as last_sign_in_at, created_at, updated_at
     from auth.identities where user_id = $1 order by created_at`,
    [user.id],
  );
  return rows;
}

/** The user as supabase-js knows one. */
export async function describeUser(session: Session, user: User): Promise<object> {
  return {
    id: user.id,
    aud: 'authenticated',
    role: 'authenticated',
    email: user.email ?? '',
    phone: '',
    app_metadata: user.raw_app_meta_data,
    user_metadata: user.raw_user_meta_data,
    identities: await identitiesOf(session, user),
    factors: await factorsOf(session, user),
    is_anonymous: user.is_anonymous,
    created_at: user.created_at,
    updated_at: user.updated_at,
    confirmed_at: user.email_confirmed_at ?? undefined,
    email_confirmed_at: user.email_confirmed_at ?? undefined,
    confirmation_sent_at: user.confirmation_sent_at ?? undefined,
    recovery_sent_at: user.recovery_sent_at ?? undefined,
    last_sign_in_at: user.last_sign_in_at ?? undefined,
    new_email: user.email_change || undefined,
    email_change_sent_at: user.email_change_sent_at ?? undefined,
  };
}
