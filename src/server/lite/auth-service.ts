/**
 * The parts of Lite's unexported auth service that the workarounds use. Lite builds one for each
 * request, so a workaround replaces methods on that one object and affects no other request.
 */
import type { App } from '@supabase/lite';
import type { Kysely } from 'kysely';

export interface UserRow {
  id: string;
  email: string | null;
  is_anonymous: boolean;
  confirmed_at: string | null;
  banned_until: string | null;
  reauthentication_token: string | null;
  reauthentication_sent_at: string | null;
}

export interface User {
  id: string;
  is_anonymous: boolean;
  app_metadata: object;
  user_metadata: object;
}

export interface AuthSession {
  access_token: string;
  session_id: string;
  user: User;
}

export interface AuthRepository {
  db: Kysely<unknown>;
  transaction<T>(work: (repository: AuthRepository) => Promise<T>): Promise<T>;
  createUser(values: object): Promise<UserRow>;
  updateUser(id: string, values: object): Promise<unknown>;
  findUserById(id: string): Promise<UserRow | null>;
  findUserByEmail(email: string): Promise<UserRow | null>;
  findSessionById(id: string): Promise<{ created_at: string } | null>;
  deleteSession(id: string): Promise<void>;
  deleteUserSessions(userId: string, except?: string): Promise<void>;
  createFlowState(values: object): Promise<unknown>;
}

export interface AuthService {
  repo: AuthRepository;
  config: { enable_refresh_token_rotation?: boolean };
  mailer: NonNullable<App['_mailer']>;
  signUp: (
    email?: string,
    password?: string,
    data?: object,
    redirectTo?: string,
  ) => Promise<{ user: User; session?: AuthSession }>;
  signInWithPassword: (email?: string, password?: string) => Promise<AuthSession>;
  verifyOtp: (proof: {
    type: string;
    email?: string;
    token?: string;
    token_hash?: string;
  }) => Promise<AuthSession>;
  updateUser: (id: string, changes: { password?: string }, redirectTo: string) => Promise<User>;
  refreshSession: (token?: string) => Promise<AuthSession>;
  refreshWithRevokedToken: (token: { updated_at: string }) => Promise<AuthSession>;
  createSessionForUser: (user: UserRow, ...rest: unknown[]) => Promise<AuthSession>;
  createRefreshResponse: (user: UserRow, ...rest: unknown[]) => Promise<AuthSession>;
  mapUserToResponse: (user: UserRow, ...rest: unknown[]) => User;
  resolveEmailRedirect: (wanted?: string, referrer?: string) => string;
  determineAccountLinking: (
    emails: { verified: boolean; primary: boolean }[],
    ...rest: unknown[]
  ) => Promise<unknown>;
}

/** Calls of the result reach the method as it is now, whatever replaces it afterwards. */
export function original<Name extends keyof AuthService>(
  service: AuthService,
  name: Name,
): AuthService[Name] {
  const method = service[name];
  return typeof method === 'function' ? (method.bind(service) as AuthService[Name]) : method;
}

/** An error in the form that supabase-js reads from Auth. */
export function authError(status: number, code: string, msg: string): Response {
  return Response.json({ code: status, error_code: code, msg }, { status });
}

/** Lite words only errors of its own class, which it does not export. So one is borrowed. */
export async function refuse(
  service: AuthService,
  status: number,
  code: string,
  message: string,
): Promise<never> {
  const borrowed = await service.signInWithPassword().catch((error: unknown) => error);
  throw Object.assign(borrowed as Error, { status, code, message });
}
