/** Signing in through a provider, or linking one: the way there, the way back, and ID tokens. */
import { createHmac, randomUUID } from 'node:crypto';
import { Hono, type Context as HonoContext } from 'hono';
import type { Context } from '../backend/context.ts';
import type { Session } from '../database/database.ts';
import { log } from '../log.ts';
import { assertJustSignedIn, type Caller, callerOf } from './callers.ts';
import { failedFlow, finishFlow, type Flow, orFailedFlow } from './flows.ts';
import { claimsOf, linkIdentity, unlinkIdentity, userFor } from './identities.ts';
import { beginLink, holdLink } from './pending-links.ts';
import { providerFault, refuseFor } from './provider-faults.ts';
import type { FlowSecrets, Provider } from './providers.ts';
import { invalid, Refusal } from './refusal.ts';
import { type AuthEnv, checkedFields, returnAddress } from './requests.ts';
import { renewSession, startSession, type Tokens } from './sessions.ts';

/** What a client may pass on to the provider. Anything else could replace `redirect_uri`. */
const HINTS = ['prompt', 'login_hint', 'domain_hint'];

const BEGIN_FLOW = `
  insert into auth.flow_state (
    id, provider_type, referrer, code_challenge, code_challenge_method, linking_target_id,
    authentication_method
  ) values ($1, $2, $3, $4, $5, $6, 'oauth')`;

/** Time enough for the provider to ask for a password and a second factor of its own. */
const TAKE_FLOW = `
  delete from auth.flow_state
  where id::text = $1 and user_id is null and created_at > now() - interval '15 minutes'
  returning provider_type as type, referrer as "returnTo", code_challenge as challenge,
    code_challenge_method as method, linking_target_id as link`;

export function providerRoutes(
  context: Context,
  providers: Map<string, Provider | undefined>,
): Hono<AuthEnv> {
  const { database, secrets, settings, siteUrl } = context;
  const redirect_uri = `${siteUrl}/auth/v1/callback`;

  function providerNamed(name: string): Provider {
    const provider = providers.get(name);
    if (!provider) throw invalid('Unsupported provider: provider is not enabled');
    return provider;
  }

  /** They follow from the state, by a key that only this server has, so nothing need be stored. */
  function secretsOf(state: string): FlowSecrets {
    const derive = (use: string): string =>
      createHmac('sha256', secrets.jwtSecret).update(`${use} ${state}`).digest('base64url');
    return { verifier: derive('verifier'), nonce: derive('nonce') };
  }

  /** A browser that was left signed in must not be enough to take the account for good. */
  async function accountHolder(tx: Session, c: HonoContext): Promise<Caller> {
    const caller = await callerOf(context, tx, c.req);
    if (caller.user.is_anonymous) {
      throw new Refusal(403, 'no_authorization', 'An anonymous user cannot have identities');
    }
    assertJustSignedIn(caller);
    return caller;
  }

  /** Resolves to where the person signs in. A request that is itself wrong is refused at once. */
  function begin(c: HonoContext, linker?: Caller): Promise<string> {
    const { provider: name = '', scopes = '', ...query } = c.req.query();
    const provider = providerNamed(name);
    const { code_challenge = null, code_challenge_method = null } = checkedFields(query);
    if (linker && !code_challenge) throw invalid('Linking needs a client whose flowType is pkce');
    const state = randomUUID();
    const hints = Object.entries(query).filter(([key]) => HINTS.includes(key));
    const passed = { ...Object.fromEntries(hints), redirect_uri, state };
    const flow = [state, name, returnAddress(c, context), code_challenge, code_challenge_method];

    const record = (url: string): Promise<string> =>
      database.transaction(async (tx) => {
        await tx.query(BEGIN_FLOW, [...flow, linker ? state : null]);
        if (linker) await beginLink(tx, state, linker.sessionId);
        return url;
      });
    const moreScopes = scopes.split(/[, ]/).filter(Boolean);
    return provider.authorizeUrl(passed, moreScopes, secretsOf(state)).then(record, refuseFor);
  }

  async function finish(flow: Flow, answer: URL): Promise<string> {
    const { state = '', code, error = 'access_denied' } = Object.fromEntries(answer.searchParams);
    if (!code) {
      if (error === 'access_denied') {
        throw new Refusal(403, 'bad_oauth_callback', 'Signing in was cancelled');
      }
      log.warn({ error, provider: flow.type }, 'A sign-in provider refused');
      const isDown = error === 'temporarily_unavailable' || error === 'server_error';
      throw providerFault(isDown ? 'provider_unreachable' : 'unexpected_failure');
    }
    const provider = providerNamed(flow.type);
    const profile = await provider.profileFor(answer, secretsOf(state)).catch(refuseFor);
    return database.transaction(async (tx) => {
      const user = await (flow.link
        ? holdLink(tx, flow.link, claimsOf(profile))
        : userFor(settings, tx, flow.type, profile));
      return finishFlow(context, tx, user, { ...flow, providerToken: profile.accessToken });
    });
  }

  async function acceptIdToken(c: HonoContext<AuthEnv>): Promise<Tokens> {
    const { id_token: token, access_token: accessToken, nonce, link_identity } = c.var.body;
    const name = c.var.body.provider ?? '';
    const { profileOfToken } = providerNamed(name);
    if (!profileOfToken) throw invalid('That provider gives no ID tokens');
    if (!token) throw invalid('Missing id_token');
    const profile = await profileOfToken({ token, accessToken, nonce }).catch(refuseFor);
    return database.transaction(async (tx) => {
      if (!link_identity) {
        return startSession(context, tx, await userFor(settings, tx, name, profile));
      }
      const { user, sessionId } = await accountHolder(tx, c);
      const linked = await linkIdentity(tx, user, name, claimsOf(profile));
      return renewSession(context, tx, linked, sessionId);
    });
  }

  return new Hono<AuthEnv>()
    .get('/authorize', async (c) =>
      c.redirect(await orFailedFlow(returnAddress(c, context), begin(c))),
    )
    .get('/callback', async (c) => {
      const state = c.req.query('state')?.replaceAll('\0', ' ') ?? '';
      const [flow] = (await database.query<Flow>(TAKE_FLOW, [state])).rows;
      const answer = new URL(redirect_uri + new URL(c.req.url).search);
      if (flow) return c.redirect(await orFailedFlow(flow.returnTo, finish(flow, answer)));
      const refusal = new Refusal(400, 'bad_oauth_state', 'OAuth state not found or expired');
      return c.redirect(failedFlow(siteUrl, refusal));
    })
    .post('/token', async (c, next) =>
      c.req.query('grant_type') === 'id_token' ? c.json(await acceptIdToken(c)) : next(),
    )
    .post('/sso', () => {
      throw new Refusal(404, 'saml_provider_disabled', 'This server has no SAML');
    })
    .get('/user/identities/authorize', async (c) => {
      const url = await begin(c, await accountHolder(database, c));
      return c.req.query('skip_http_redirect') === 'true' ? c.json({ url }) : c.redirect(url);
    })
    .delete('/user/identities/:id', async (c) => {
      const isOffered = (name: string): boolean =>
        name === 'email' ? settings.PASSWORDS : providers.get(name) !== undefined;
      await database.transaction(async (tx) => {
        const { user } = await accountHolder(tx, c);
        await unlinkIdentity(tx, user, c.req.param('id'), isOffered);
      });
      return c.json({});
    });
}
