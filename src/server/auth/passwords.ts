import bcrypt from 'bcryptjs';
import type { Settings } from '../settings.ts';
import { invalid, Refusal } from './refusal.ts';
import type { User } from './users.ts';

export const SHORTEST_PASSWORD = 8;
/** bcrypt ignores the rest. */
export const LONGEST_PASSWORD = 72;

/** Checks a new password. Call it outside a transaction: it takes a tenth of a second. */
export async function hashPassword(password: string, { BCRYPT_COST }: Settings): Promise<string> {
  if (password.length > LONGEST_PASSWORD) {
    throw invalid(`Password cannot be longer than ${LONGEST_PASSWORD} characters`);
  }
  if (password.length < SHORTEST_PASSWORD) {
    const message = `Password should be at least ${SHORTEST_PASSWORD} characters.`;
    throw new Refusal(422, 'weak_password', message, { weak_password: { reasons: ['length'] } });
  }
  return bcrypt.hash(password, BCRYPT_COST);
}

export async function hasPassword(user: User | undefined, password: string): Promise<boolean> {
  return user?.encrypted_password ? bcrypt.compare(password, user.encrypted_password) : false;
}
