import type { Context as HonoContext, MiddlewareHandler } from 'hono';
import { z } from 'zod';
import type { Context } from '../backend/context.ts';
import { invalid, Refusal } from './refusal.ts';

const text = z
  .string()
  .regex(/^[^\0]*$/)
  .nullish();

const label = z
  .string()
  .trim()
  .max(100)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u)
  .nullish();

const bodySchema = z.object({
  // An address goes into mail headers and onto the operator's terminal.
  email: z
    .string()
    .max(255)
    .regex(/^[^\p{Cc}<>,;"]*$/u)
    .toLowerCase()
    .nullish(),
  password: text,
  nonce: text,
  type: text,
  token: text,
  token_hash: text,
  refresh_token: text,
  auth_code: text,
  code_verifier: text,
  code_challenge: z
    .string()
    .regex(/^[\w.~-]{43,128}$/)
    .nullish(),
  code_challenge_method: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['s256', 'plain']))
    .nullish(),
  provider: text,
  id_token: text,
  access_token: text,
  link_identity: z.boolean().nullish(),
  factor_type: text,
  friendly_name: label,
  issuer: label,
  challenge_id: text,
  code: text,
  create_user: z.boolean().nullish(),
  // Every access token carries this, and a token has to fit in a header.
  data: z
    .record(z.string(), z.unknown())
    .refine((data) => JSON.stringify(data).length <= 2048)
    .nullish(),
});

export type Fields = z.infer<typeof bodySchema>;

/** Every route finds its request's checked body in `c.var.body`. */
export interface AuthEnv {
  Variables: { body: Fields };
}

export function checkedFields(given: unknown): Fields {
  const { data, error } = bodySchema.safeParse(given);
  if (data) return data;
  const field = error.issues[0]?.path.join('.') || 'body';
  throw invalid(`Unable to validate ${field}: invalid format`);
}

function parseJson(body: string): unknown {
  try {
    return JSON.parse(body || '{}');
  } catch {
    throw new Refusal(400, 'bad_json', 'Could not parse request body as JSON');
  }
}

export const readBody: MiddlewareHandler<AuthEnv> = async (c, next) => {
  c.set('body', checkedFields(parseJson(await c.req.text())));
  await next();
};

export function checkedEmail(email: Fields['email']): string {
  if (email && /^[^\s@]+@[^\s@]+\.[^\s@]+$/.test(email)) return email;
  throw invalid('Unable to validate email address: invalid format');
}

/** Where to send the browser afterwards. It takes a session there, so only to this server. */
export function returnAddress({ req }: HonoContext, { origins, siteUrl }: Context): string {
  for (const candidate of [req.query('redirect_to'), req.header('referer')]) {
    const url = URL.parse(candidate ?? '');
    if (url && origins.includes(url.origin)) return url.origin + url.pathname + url.search;
  }
  return siteUrl;
}

/** Who a link or a provider's answer is for. A client that uses PKCE begins with a challenge. */
export interface Asker {
  returnTo: string;
  challenge?: string | null;
  method?: string | null;
}

export function askerOf(c: HonoContext<AuthEnv>, context: Context): Asker {
  const { code_challenge: challenge, code_challenge_method: method } = c.var.body;
  return { returnTo: returnAddress(c, context), challenge, method };
}
