/** Authenticator apps, whose six-digit codes are an account's second factor. */
import { Secret, TOTP } from 'otpauth';
import { renderSVG } from 'uqr';
import { queryValue, type Session } from '../database/database.ts';
import { Refusal } from './refusal.ts';
import type { User } from './users.ts';

const MOST_FACTORS = 10;

export interface Factor {
  id: string;
  status: 'unverified' | 'verified';
  friendly_name: string;
  secret: string;
}

type ListedFactor = Omit<Factor, 'secret'>;

/** The factors as supabase-js knows them. */
export async function factorsOf(session: Session, user: User): Promise<ListedFactor[]> {
  const { rows } = await session.query<ListedFactor>(
    `select id, friendly_name, factor_type, status, created_at, updated_at
     from auth.mfa_factors where user_id = $1 order by created_at`,
    [user.id],
  );
  return rows;
}

export async function hasFactor(session: Session, user: User): Promise<boolean> {
  return (await factorsOf(session, user)).some(({ status }) => status === 'verified');
}

export async function findFactor(session: Session, user: User, id: string): Promise<Factor> {
  const sql = 'select * from auth.mfa_factors where user_id = $1 and id::text = $2';
  const [factor] = (await session.query<Factor>(sql, [user.id, id])).rows;
  if (!factor) throw new Refusal(404, 'mfa_factor_not_found', 'The account has no such factor');
  return factor;
}

const DROP_ABANDONED = `
  delete from auth.mfa_factors
  where user_id = $1 and status = 'unverified'
    and (friendly_name = $2 or created_at < now() - interval '1 hour')`;

/** It counts for nothing until one of its codes has been accepted. */
export async function addFactor(
  tx: Session,
  user: User,
  name: string,
  issuer: string,
): Promise<object> {
  await tx.query(DROP_ABANDONED, [user.id, name]);
  const others = await factorsOf(tx, user);
  if (name && others.some(({ friendly_name }) => friendly_name === name)) {
    throw new Refusal(422, 'mfa_factor_name_conflict', 'Another factor has this name');
  }
  if (others.length >= MOST_FACTORS) {
    const message = `An account has at most ${MOST_FACTORS} factors`;
    throw new Refusal(422, 'too_many_enrolled_mfa_factors', message);
  }
  const totp = new TOTP({ issuer, label: user.email ?? '' });
  const [secret, uri] = [totp.secret.base32, totp.toString()];
  const id = await queryValue<string>(
    tx,
    'insert into auth.mfa_factors (user_id, friendly_name, secret) values ($1, $2, $3) returning id',
    [user.id, name, secret],
  );
  const qr_code = renderSVG(uri, { border: 4 });
  return { id, type: 'totp', friendly_name: name, totp: { qr_code, secret, uri } };
}

const SPEND_PERIOD = `
  update auth.mfa_factors set status = 'verified', last_period = $2, updated_at = now()
  where id = $1 and last_period < $2`;

/** Takes the present code or a neighbour, for a clock that is a little off, and each only once. */
export async function spendFactorCode(tx: Session, factor: Factor, token: string): Promise<void> {
  const totp = new TOTP({ secret: Secret.fromBase32(factor.secret) });
  const timestamp = Date.now();
  const drift = /^\d{6}$/.test(token) ? totp.validate({ token, timestamp, window: 1 }) : null;
  if (drift === null) throw new Refusal(422, 'mfa_verification_failed', 'The code is wrong');
  const { count } = await tx.query(SPEND_PERIOD, [factor.id, totp.counter({ timestamp }) + drift]);
  if (count === 0) {
    throw new Refusal(422, 'mfa_verification_rejected', 'The code was used. Wait for the next one');
  }
}
