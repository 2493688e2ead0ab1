/** Which account a provider's word opens, and how an account gains and loses ways of signing in. */
import { COMPANY_PROVIDER } from '../../model/sign-in.ts';
import { queryValue, type Session } from '../database/database.ts';
import type { Settings } from '../settings.ts';
import { assertSignUpOpen } from './closed-ways.ts';
import { NO_CODES } from './mailed-codes.ts';
import type { Profile } from './providers.ts';
import { Refusal } from './refusal.ts';
import { shutOut } from './sessions.ts';
import {
  findUser,
  identitiesOf,
  type Identity,
  type IdentityClaims,
  insertUser,
  noteProviders,
  now,
  providerIdOf,
  saveIdentity,
  updateUser,
  type User,
} from './users.ts';

export function claimsOf(profile: Profile): IdentityClaims {
  const name = profile.name?.slice(0, 100);
  return {
    name,
    full_name: name,
    avatar_url: profile.avatarUrl ?? undefined,
    iss: profile.issuer,
    sub: profile.sub,
    email: (profile.emails[0] ?? profile.unverifiedEmail)?.toLowerCase(),
    email_verified: profile.emails.length > 0,
  };
}

async function holderOf(
  tx: Session,
  provider: string,
  claims: IdentityClaims,
): Promise<User | undefined> {
  const sql = 'select user_id from auth.identities where provider = $1 and provider_id = $2';
  const id = await queryValue<string>(tx, sql, [provider, providerIdOf(claims)]);
  return id ? findUser(tx, 'id', id) : undefined;
}

/** Whoever began this account never proved its address, and may be a stranger. */
async function takeFromStranger(tx: Session, user: User, changes: Partial<User>): Promise<User> {
  await tx.query(
    `delete from auth.identities where user_id = $1 and provider <> 'email'
       and (email = $2 and identity_data ->> 'email_verified' = 'true') is not true`,
    [user.id, user.email],
  );
  return updateUser(tx, await shutOut(tx, user), { ...changes, encrypted_password: null });
}

/** The account that has signed in as this person before, or has their verified address, or a new one. */
export async function userFor(
  settings: Settings,
  tx: Session,
  provider: string,
  profile: Profile,
): Promise<User> {
  const claims = claimsOf(profile);
  const known = await holderOf(tx, provider, claims);
  if (known) return saveIdentity(tx, known, provider, claims);
  if (!claims.email_verified) {
    const message = 'Verify your email address with the provider';
    throw new Refusal(422, 'provider_email_needs_verification', message);
  }

  const isCompany = provider === COMPANY_PROVIDER;
  const confirmed = { email_confirmed_at: now(), raw_user_meta_data: claims };
  let user: User | undefined;
  for (const email of profile.emails) user ??= await findUser(tx, 'email', email.toLowerCase());
  if (!user) {
    // The company's provider has its own say in who gets this far.
    if (!isCompany) assertSignUpOpen(settings);
    user = await insertUser(tx, { email: claims.email, ...confirmed });
    if (!user) throw new Refusal(409, 'conflict', 'The account has just changed. Try again.');
  } else if (!user.email_confirmed_at) {
    user = await takeFromStranger(tx, user, confirmed);
  } else if (isCompany && user.encrypted_password && !settings.CONFIRM_EMAIL) {
    // Anyone could have signed up with the address, and its domain may open workspaces to them.
    if (settings.PASSWORDS) {
      const message = 'An account has this address. Sign in with its password, and link it there';
      throw new Refusal(422, 'identity_needs_linking', message);
    }
    user = await takeFromStranger(tx, user, {});
  }
  return saveIdentity(tx, user, provider, claims);
}

/** The address need not be the account's, or verified: the person has signed in to both. */
export async function linkIdentity(
  tx: Session,
  user: User,
  provider: string,
  claims: IdentityClaims,
): Promise<User> {
  const holder = await holderOf(tx, provider, claims);
  if (holder && holder.id !== user.id) {
    throw new Refusal(422, 'identity_already_exists', 'Another account signs in that way');
  }
  return saveIdentity(tx, user, provider, claims);
}

/** An account keeps no address that none of its identities vouches for, since mail to it signs in. */
async function keepVouchedAddress(tx: Session, user: User, left: Identity[]): Promise<User> {
  if (left.some(({ provider }) => provider === 'email')) return user;
  const addresses = left.flatMap(({ identity_data, email }) =>
    email && identity_data.email_verified === true ? email : [],
  );
  if (addresses.includes(user.email ?? '')) return user;
  for (const email of addresses) {
    if (!(await findUser(tx, 'email', email))) return updateUser(tx, user, { ...NO_CODES, email });
  }
  const message = 'The account would be left without a verified address of its own';
  throw new Refusal(422, 'email_conflict_identity_not_deletable', message);
}

/** `isOffered` says whether the server still lets anyone sign in by a provider, or by `email`. */
export async function unlinkIdentity(
  tx: Session,
  account: User,
  id: string,
  isOffered: (provider: string) => boolean,
): Promise<void> {
  const identities = await identitiesOf(tx, account);
  const unwanted = identities.find(({ identity_id }) => identity_id === id);
  if (!unwanted) throw new Refusal(422, 'identity_not_found', 'The account has no such identity');
  const left = identities.filter((it) => it !== unwanted);
  if (!left.some(({ provider }) => isOffered(provider))) {
    throw new Refusal(422, 'single_identity_not_deletable', 'That is the last way to sign in');
  }
  await tx.query('delete from auth.identities where id = $1', [id]);
  const changes = unwanted.provider === 'email' ? { ...NO_CODES, encrypted_password: null } : {};
  const user = await keepVouchedAddress(tx, await updateUser(tx, account, changes), left);
  await noteProviders(tx, user);
}
