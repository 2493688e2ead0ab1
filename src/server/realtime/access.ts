import type { Secrets } from '../data-folder.ts';
import { type Claims, claimsOfToken } from '../tokens.ts';
import type { RoomName } from './rooms.ts';
import type { Rights } from './store.ts';

export interface Authority {
  readonly secrets: Secrets;
  rightsOn(topic: string, claims: Claims): Promise<Rights>;
}

export interface Access extends Rights {
  session?: string;
  expiresAt?: number;
}

const EVERYTHING: Rights = {
  readBroadcast: true,
  writeBroadcast: true,
  readPresence: true,
  writePresence: true,
};

/** Throws a TokenError for a bad token, and anything else if the database cannot be asked. */
export async function accessTo(
  room: RoomName,
  token: string,
  authority: Authority,
): Promise<Access> {
  const claims = await claimsOfToken(token, authority.secrets);
  const rights = room.isPrivate ? await authority.rightsOn(room.name, claims) : EVERYTHING;
  return { ...rights, session: claims.session_id, expiresAt: claims.exp && claims.exp * 1000 };
}
