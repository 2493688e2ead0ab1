/** Without these, a password or a six-digit code could be found by trying. */
import type { HonoRequest, MiddlewareHandler } from 'hono';
import { RateLimiterMemory, type RateLimiterRes } from 'rate-limiter-flexible';
import type { Context } from '../backend/context.ts';
import { CLIENT_ADDRESS_HEADER } from '../backend/protocol.ts';
import { queryValue } from '../database/database.ts';
import { claimsOfRequest } from '../tokens.ts';
import { PROVIDER_FAILED } from './provider-faults.ts';
import { Refusal } from './refusal.ts';
import type { AuthEnv, Fields } from './requests.ts';

type Scope = 'address' | 'account' | 'both';

interface Rule {
  minutes: number;
  /** A success is not counted. */
  failuresOnly?: boolean;
  limits: Partial<Record<Scope, number>>;
}

/** Refreshing a session is never limited: supabase-js signs out when that is refused. */
const RULES = {
  // The tight limit is on the pair, so that a stranger cannot easily lock an account's owner out.
  password: { minutes: 15, failuresOnly: true, limits: { both: 10, account: 50, address: 100 } },
  code: { minutes: 60, failuresOnly: true, limits: { account: 10, address: 100 } },
  factor: { minutes: 60, failuresOnly: true, limits: { account: 10, address: 100 } },
  signUp: { minutes: 60, limits: { account: 20, address: 300 } },
  mail: { minutes: 60, limits: { account: 10, address: 100 } },
} satisfies Record<string, Rule>;

function ruleFor(request: HonoRequest, body: Fields): keyof typeof RULES | undefined {
  const route = request.path.replace('/auth/v1/', '');
  if (route === 'token') {
    return ['password', 'id_token'].includes(request.query('grant_type') ?? '')
      ? 'password'
      : undefined;
  }
  if (route === 'verify' || (route === 'user' && body.nonce)) return 'code';
  if (/^factors\/.*\/verify$/s.test(route)) return 'factor';
  if (route === 'signup' || route.endsWith('authorize')) return 'signUp';
  if (route === 'user') return body.email ? 'mail' : undefined;
  return ['otp', 'recover', 'resend', 'reauthenticate'].includes(route) ? 'mail' : undefined;
}

function tooMany(rule: keyof typeof RULES, { msBeforeNext }: RateLimiterRes): Response {
  const seconds = Math.ceil(msBeforeNext / 1000);
  const code = rule === 'mail' ? 'over_email_send_rate_limit' : 'over_request_rate_limit';
  const message = `Too many attempts. Try again in ${Math.ceil(seconds / 60)} min.`;
  const response = new Refusal(429, code, message).toResponse();
  response.headers.set('retry-after', String(seconds));
  return response;
}

const FIRST_FACTOR = `
  select id from auth.mfa_factors where user_id = $1 and status = 'verified'
  order by created_at limit 1`;

export function limitAttempts({
  database,
  settings,
  secrets,
}: Context): MiddlewareHandler<AuthEnv> {
  const limiters = new Map<string, RateLimiterMemory>();
  for (const [name, { minutes, limits }] of Object.entries(RULES)) {
    for (const [scope, limit] of Object.entries(limits)) {
      const options = { points: limit * settings.RATE_LIMIT_FACTOR, duration: minutes * 60 };
      if (options.points > 0) limiters.set(`${name} ${scope}`, new RateLimiterMemory(options));
    }
  }

  async function keysOf(
    rule: keyof typeof RULES,
    request: HonoRequest,
    body: Fields,
  ): Promise<[Scope, string?][]> {
    const address = request.header(CLIENT_ADDRESS_HEADER);
    let account = /^\/auth\/v1\/(user|reauthenticate|factors)/.test(request.path)
      ? (await claimsOfRequest(request.raw.headers, secrets).catch(() => undefined))?.sub
      : (body.email ?? undefined);
    // Wrong codes for a lost phone must not stop its owner setting up a new one after a reset.
    if (rule === 'factor' && account) {
      account = (await queryValue<string>(database, FIRST_FACTOR, [account])) ?? account;
    }
    return [
      ['address', address],
      ['both', account && `${address} ${account}`],
      ['account', account],
    ];
  }

  return async (c, next) => {
    const { body } = c.var;
    const name = ruleFor(c.req, body);
    if (!name) return next();

    // Counted before the attempt and refunded after it, so that parallel guesses all count.
    const refunds: (() => Promise<unknown>)[] = [];
    for (const [scope, key] of await keysOf(name, c.req, body)) {
      const limiter = limiters.get(`${name} ${scope}`);
      if (!limiter || !key) continue;
      const refusal = await limiter.consume(key).then(
        () => undefined,
        (reason: RateLimiterRes) => reason,
      );
      refunds.push(() => limiter.reward(key));
      if (!refusal) continue;
      await Promise.all(refunds.map((refund) => refund()));
      return tooMany(name, refusal);
    }
    await next();
    const rule: Rule = RULES[name];
    const { status } = c.res;
    const wasRefused = status >= 400 && status < 500 && status !== PROVIDER_FAILED;
    if (rule.failuresOnly && !wasRefused) await Promise.all(refunds.map((refund) => refund()));
  };
}
