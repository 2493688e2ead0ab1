/** Signing in through a provider: the way there, and the way back. */
import { randomUUID } from 'node:crypto';
import { Hono } from 'hono';
import type { Context } from '../backend/context.ts';
import { queryValue, type Session } from '../database/database.ts';
import { log } from '../log.ts';
import { failedFlow, finishFlow, type Flow, FLOW_LIFETIME, orFailedFlow } from './flows.ts';
import { NO_CODES } from './mailed-codes.ts';
import type { Profile, Provider } from './providers.ts';
import { invalid, Refusal } from './refusal.ts';
import { type AuthEnv, checkedFields, returnAddress } from './requests.ts';
import { findUser, insertUser, now, saveIdentity, updateUser, type User } from './users.ts';

/** What a client may pass on to the provider. Anything else could replace `redirect_uri`. */
const HINTS = ['prompt', 'login_hint'];

const BEGIN_FLOW = `
  insert into auth.flow_state (
    id, provider_type, referrer, code_challenge, code_challenge_method, authentication_method
  ) values ($1, $2, $3, $4, $5, 'oauth')`;

const TAKE_FLOW = `
  delete from auth.flow_state
  where id::text = $1 and user_id is null and created_at > now() - ${FLOW_LIFETIME}
  returning provider_type as type, referrer as "returnTo", code_challenge as challenge,
    code_challenge_method as method`;

/** The account that has signed in as this person before, or else one with an address of theirs. */
const KNOWN_USER = `
  select coalesce(
    (select user_id from auth.identities where provider = $1 and provider_id = $2),
    (select id from auth.users
     join json_array_elements_text($3) with ordinality as verified (email, place) using (email)
     order by place limit 1)
  )`;

async function userFor(tx: Session, provider: string, profile: Profile): Promise<User> {
  const emails = profile.emails.map((address) => address.toLowerCase());
  const [email] = emails;
  if (!email) {
    const message = 'Verify your email address with the provider';
    throw new Refusal(422, 'provider_email_needs_verification', message);
  }
  const name = profile.name?.slice(0, 100);
  const about = { name, full_name: name, avatar_url: profile.avatarUrl ?? undefined };
  const claims = { ...about, sub: profile.sub, email, email_verified: true };
  const confirmed = { email_confirmed_at: now(), raw_user_meta_data: claims };

  const values = [provider, profile.sub, JSON.stringify(emails)];
  const id = await queryValue<string | null>(tx, KNOWN_USER, values);
  let user = await (id ? findUser(tx, 'id', id) : insertUser(tx, { email, ...confirmed }));
  if (!user) throw new Refusal(409, 'conflict', 'The account has just changed. Try again.');
  if (!user.email_confirmed_at) {
    // Whoever began this account never proved its address, and may be a stranger.
    user = await updateUser(tx, user, { ...confirmed, ...NO_CODES, encrypted_password: null });
  }
  return saveIdentity(tx, user, provider, claims);
}

export function providerRoutes(
  context: Context,
  providers: Map<string, Provider | undefined>,
): Hono<AuthEnv> {
  const { database, siteUrl } = context;
  const redirect_uri = `${siteUrl}/auth/v1/callback`;

  function providerNamed(name: string): Provider {
    const provider = providers.get(name);
    if (!provider) throw invalid('Unsupported provider: provider is not enabled');
    return provider;
  }

  async function finish(flow: Flow, code: string | undefined): Promise<string> {
    if (!code) throw new Refusal(403, 'bad_oauth_callback', 'Signing in was cancelled');
    const profile = await providerNamed(flow.type)
      .profileFor(code, redirect_uri)
      .catch((err: unknown) => {
        log.warn({ err, provider: flow.type }, 'A sign-in provider failed');
        throw new Refusal(502, 'unexpected_failure', 'The provider did not answer properly');
      });
    return database.transaction(async (tx) => {
      const user = await userFor(tx, flow.type, profile);
      return finishFlow(context, tx, user, { ...flow, providerToken: profile.accessToken });
    });
  }

  return new Hono<AuthEnv>()
    .get('/authorize', async (c) => {
      const { provider: name = '', scopes = '', ...query } = c.req.query();
      const provider = providerNamed(name);
      const { code_challenge = null, code_challenge_method = null } = checkedFields(query);
      const state = randomUUID();
      const returnTo = returnAddress(c, context);
      await database.query(BEGIN_FLOW, [
        state,
        name,
        returnTo,
        code_challenge,
        code_challenge_method,
      ]);
      const hints = Object.entries(query).filter(([key]) => HINTS.includes(key));
      const passed = { ...Object.fromEntries(hints), redirect_uri, state };
      return c.redirect(provider.authorizeUrl(passed, scopes.split(/[, ]/).filter(Boolean)));
    })
    .get('/callback', async (c) => {
      const { state = '', code } = c.req.query();
      const [flow] = (await database.query<Flow>(TAKE_FLOW, [state])).rows;
      if (flow) return c.redirect(await orFailedFlow(flow.returnTo, finish(flow, code)));
      const refusal = new Refusal(400, 'bad_oauth_state', 'OAuth state not found or expired');
      return c.redirect(failedFlow(siteUrl, refusal));
    });
}
