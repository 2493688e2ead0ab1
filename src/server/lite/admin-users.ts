/** Lite has no admin API, so `tallywall users` works on its tables. */
import { randomInt } from 'node:crypto';
import { z } from 'zod';
import type { Context } from '../backend/context.ts';
import { queryValue, type Session } from '../database/database.ts';
import { codeOf, messageOf, OperatorError } from '../errors.ts';
import { hashOfCode } from './password-changes.ts';
import { sealedLink } from './sealed-links.ts';

export const SHORTEST_PASSWORD = 8;

export interface Account {
  email: string;
  status: 'active' | 'unconfirmed' | 'disabled';
  created: string;
  lastSignIn: string | null;
}

export interface UserOperations {
  listUsers(): Promise<Account[]>;
  createUser(email: string, password: string | null): Promise<void>;
  setDisabled(email: string, isDisabled: boolean): Promise<void>;
  deleteUser(email: string): Promise<void>;
  recoverUser(email: string): Promise<{ link: string; code: string }>;
}

const ACCOUNTS = `
  select email, created_at as created, last_sign_in_at as "lastSignIn",
    case
      when banned_until > now() then 'disabled'
      when confirmed_at is null then 'unconfirmed'
      else 'active'
    end as status
  from auth.users where email is not null order by email`;

const CREATE = `
  with account as (
    insert into auth.users (id, email, encrypted_password, email_confirmed_at, raw_app_meta_data)
    values (
      gen_random_uuid(), $1, extensions.crypt($2, extensions.gen_salt('bf', 10)), now(),
      '{"provider": "email", "providers": ["email"]}'
    )
    returning id, email
  )
  insert into auth.identities (id, provider, provider_id, user_id, identity_data)
  select gen_random_uuid(), 'email', id, id, jsonb_build_object('sub', id, 'email', email)
  from account`;

async function idOf(session: Session, email: string): Promise<string> {
  const sql = 'select id from auth.users where email = $1';
  const id = await queryValue<string>(session, sql, [email.toLowerCase()]);
  if (id === undefined) throw new OperatorError(`No account has the address ${email}.`);
  return id;
}

export function userOperations({ database, sessions, secrets, siteUrl }: Context): UserOperations {
  return {
    listUsers: async () => (await database.query<Account>(ACCOUNTS)).rows,

    async createUser(email, password) {
      if (!z.email().safeParse(email).success)
        throw new OperatorError(`${email} is not an email address.`);
      if (password !== null && (password.length < SHORTEST_PASSWORD || password.length > 72)) {
        throw new OperatorError(`A password has ${SHORTEST_PASSWORD} to 72 characters.`);
      }
      await database.query(CREATE, [email.toLowerCase(), password]).catch((error: unknown) => {
        throw codeOf(error) === '23505'
          ? new OperatorError(`${email} already has an account.`)
          : error;
      });
    },

    async setDisabled(email, isDisabled) {
      const id = await idOf(database, email);
      const until = isDisabled ? '9999-01-01T00:00:00Z' : null;
      await database.query('update auth.users set banned_until = $2 where id = $1', [id, until]);
      if (!isDisabled) return;
      await database.query('delete from auth.sessions where user_id = $1', [id]);
      await sessions.review();
    },

    async deleteUser(email) {
      const id = await idOf(database, email);
      await database.query('delete from auth.users where id = $1', [id]).catch((error: unknown) => {
        // A trigger's refusal is worded for people.
        throw codeOf(error) === 'PT409' ? new OperatorError(messageOf(error)) : error;
      });
      await sessions.review();
    },

    async recoverUser(email) {
      const code = String(randomInt(1_000_000)).padStart(6, '0');
      const hash = hashOfCode(email, code);
      await database.query(
        'update auth.users set recovery_token = $2, recovery_sent_at = now() where id = $1',
        [await idOf(database, email), hash],
      );
      return { code, link: sealedLink('recovery', { hash }, siteUrl, secrets) };
    },
  };
}
