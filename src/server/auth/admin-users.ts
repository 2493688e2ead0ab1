/** What `tallywall users` does. */
import { z } from 'zod';
import type { Context } from '../backend/context.ts';
import type { Session } from '../database/database.ts';
import { codeOf, messageOf, OperatorError } from '../errors.ts';
import { hasFactor } from './factors.ts';
import { issueCode } from './mailed-codes.ts';
import { hashPassword, LONGEST_PASSWORD, SHORTEST_PASSWORD } from './passwords.ts';
import { shutOut } from './sessions.ts';
import { createEmailUser, findUser, now, updateUser, type User } from './users.ts';

export interface Account {
  email: string;
  status: 'active' | 'unconfirmed' | 'disabled';
  created: string;
  lastSignIn: string | null;
  hasSecondFactor: boolean;
}

export interface UserOperations {
  listUsers(): Promise<Account[]>;
  /** Resolves to whether the account can sign in with a password on this server. */
  createUser(email: string, password: string | null): Promise<boolean>;
  setDisabled(email: string, isDisabled: boolean): Promise<void>;
  /** Resolves to whether the account had one. */
  resetSecondFactor(email: string): Promise<boolean>;
  deleteUser(email: string): Promise<void>;
  recoverUser(email: string): Promise<{ link: string; code: string }>;
}

const ACCOUNTS = `
  select email, created_at as created, last_sign_in_at as "lastSignIn",
    case
      when banned_until > now() then 'disabled'
      when confirmed_at is null then 'unconfirmed'
      else 'active'
    end as status,
    id in (select user_id from auth.mfa_factors where status = 'verified') as "hasSecondFactor"
  from auth.users where email is not null order by email`;

async function userWith(session: Session, email: string): Promise<User> {
  const user = await findUser(session, 'email', email.toLowerCase());
  if (!user) throw new OperatorError(`No account has the address ${email}.`);
  return user;
}

export function userOperations(context: Context): UserOperations {
  const { database, sessions, settings, siteUrl } = context;
  return {
    listUsers: async () => (await database.query<Account>(ACCOUNTS)).rows,

    async createUser(email, password) {
      if (!z.email().safeParse(email).success)
        throw new OperatorError(`${email} is not an email address.`);
      const encrypted_password =
        password === null
          ? null
          : await hashPassword(password, settings).catch(() => {
              const lengths = `${SHORTEST_PASSWORD} to ${LONGEST_PASSWORD}`;
              throw new OperatorError(`A password has ${lengths} characters.`);
            });
      const values = { email: email.toLowerCase(), encrypted_password, email_confirmed_at: now() };
      const user = await database.transaction((tx) => createEmailUser(tx, values));
      if (!user) throw new OperatorError(`${email} already has an account.`);
      return settings.PASSWORDS;
    },

    async setDisabled(email, isDisabled) {
      await database.transaction(async (tx) => {
        const user = await userWith(tx, email);
        await updateUser(tx, user, { banned_until: isDisabled ? '9999-01-01T00:00:00Z' : null });
        if (isDisabled) await shutOut(tx, user);
      });
      await sessions.review();
    },

    async resetSecondFactor(email) {
      const hadOne = await database.transaction(async (tx) => {
        const user = await userWith(tx, email);
        if (!(await hasFactor(tx, user))) return false;
        await tx.query('delete from auth.mfa_factors where user_id = $1', [user.id]);
        // The lost phone may be signed in, and a session that was waiting for a code would now be in.
        await shutOut(tx, user);
        return true;
      });
      await sessions.review();
      return hadOne;
    },

    async deleteUser(email) {
      const { id } = await userWith(database, email);
      await database.query('delete from auth.users where id = $1', [id]).catch((error: unknown) => {
        // A trigger's refusal is worded for people.
        throw codeOf(error) === 'PT409' ? new OperatorError(messageOf(error)) : error;
      });
      await sessions.review();
    },

    async recoverUser(email) {
      if (!settings.PASSWORDS) {
        throw new OperatorError('PASSWORDS is false, so a link for choosing one would not work.');
      }
      const user = await userWith(database, email);
      const asker = { returnTo: siteUrl };
      const { code, link } = await issueCode(context, database, user, 'recovery', asker);
      return { code, link };
    },
  };
}
