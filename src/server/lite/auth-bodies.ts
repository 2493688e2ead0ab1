import type { MiddlewareHandler } from 'hono';
import { z } from 'zod';
import { authError } from './auth-service.ts';

const text = z
  .string()
  .regex(/^[^\0]*$/)
  .nullish();

const bodySchema = z.object({
  // An address goes into mail headers and onto the operator's terminal.
  email: z
    .string()
    .max(255)
    .regex(/^[^\p{Cc}<>,;"]*$/u)
    .nullish(),
  password: text,
  nonce: text,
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
  // Every access token carries this, and a token has to fit in a header.
  data: z
    .record(z.string(), z.unknown())
    .refine((data) => JSON.stringify(data).length <= 2048)
    .nullish(),
});

export type AuthBody = z.infer<typeof bodySchema>;

async function parse(request: Request): Promise<z.ZodSafeParseResult<AuthBody>> {
  return bodySchema.safeParse(JSON.parse((await request.clone().text()) || '{}'));
}

/** The body of a request that has passed `checkAuthBody`. */
export async function readAuthBody(request: Request): Promise<AuthBody> {
  return (await parse(request)).data ?? {};
}

/** Lite crashes on a field of the wrong type. */
export const checkAuthBody: MiddlewareHandler = async (c, next) => {
  const result = await parse(c.req.raw).catch(() => undefined);
  if (!result) return authError(400, 'bad_json', 'Could not parse request body as JSON');
  if (result.success) return next();
  const field = result.error.issues[0]?.path.join('.') || 'body';
  return authError(400, 'validation_failed', `Unable to validate ${field}: invalid format`);
};
