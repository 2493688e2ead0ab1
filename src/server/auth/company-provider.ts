/** The company's own OpenID Connect provider, found from its issuer. */
import { createRemoteJWKSet, type JWTPayload, type JWTVerifyGetKey } from 'jose';
import * as oidc from 'openid-client';
import { z } from 'zod';
import { checkIdToken } from './id-tokens.ts';
import type { Profile, Provider } from './providers.ts';

const TIMEOUT_SECONDS = 10;

const optional = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> =>
  schema.optional().catch(undefined);

const isTrue = z
  .unknown()
  .optional()
  .transform((value) => value === true || value === 'true' || value === '1');

const claimsSchema = z.object({
  name: optional(z.string().regex(/^[^\p{Cc}\p{Cs}]*$/u)),
  // ASCII only: some other letters become an ASCII one in lower case, and so someone else's address.
  email: optional(
    z
      .string()
      .max(255)
      .regex(/^[\w.!#$%&'*+/=?^`{|}~-]+@[\w.-]+$/),
  ),
  email_verified: isTrue,
  // Entra never sends the standard claim. This one says that the tenant owns the address's domain.
  xms_edov: isTrue,
});

function profileIn(claims: object): Pick<Profile, 'name' | 'emails' | 'unverifiedEmail'> {
  const { name, email, email_verified, xms_edov } = claimsSchema.parse(claims);
  if (email && (email_verified || xms_edov)) return { name, emails: [email] };
  return { name, emails: [], unverifiedEmail: email };
}

/** Okta and others leave the address out of the ID token, and give it to whoever asks. */
async function profileOf(
  config: oidc.Configuration,
  claims: JWTPayload,
  accessToken: string | null | undefined,
): Promise<Profile> {
  const id = { sub: String(claims.sub), issuer: claims.iss };
  const told = profileIn(claims);
  if (told.emails.length > 0 || !accessToken || !config.serverMetadata().userinfo_endpoint) {
    return { ...id, ...told };
  }
  const asked = profileIn(await oidc.fetchUserInfo(config, accessToken, id.sub));
  const unverifiedEmail = asked.unverifiedEmail ?? told.unverifiedEmail;
  return { ...id, name: asked.name ?? told.name, emails: asked.emails, unverifiedEmail };
}

function sendSecret(secret: string): oidc.ClientAuth {
  return (server, ...request) => {
    const canPost = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    (canPost ? oidc.ClientSecretPost : oidc.ClientSecretBasic)(secret)(server, ...request);
  };
}

export function companyProvider(issuer: string, clientId: string, secret: string): Provider {
  const execute = [oidc.enableNonRepudiationChecks];
  // The settings allow this only on the server's own machine.
  if (issuer.startsWith('http:')) execute.push(oidc.allowInsecureRequests);
  const options = { execute, timeout: TIMEOUT_SECONDS };
  let known: oidc.Configuration | undefined;
  let keys: JWTVerifyGetKey | undefined;

  async function discover(): Promise<oidc.Configuration> {
    known = await oidc.discovery(new URL(issuer), clientId, {}, sendSecret(secret), options);
    return known;
  }

  return {
    async authorizeUrl(query, moreScopes, { verifier, nonce }) {
      // Asked each time, so that nobody is sent to a provider that is down.
      return oidc.buildAuthorizationUrl(await discover(), {
        ...query,
        scope: [...new Set(['openid', 'email', 'profile', ...moreScopes])].join(' '),
        code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
        code_challenge_method: 'S256',
        nonce,
      }).href;
    },

    async profileFor(answer, { verifier, nonce }) {
      const config = known ?? (await discover());
      const grant = await oidc.authorizationCodeGrant(config, answer, {
        pkceCodeVerifier: verifier,
        expectedNonce: nonce,
        // The caller has found the flow by it.
        expectedState: answer.searchParams.get('state') ?? '',
      });
      const profile = await profileOf(config, grant.claims()!, grant.access_token);
      return { ...profile, accessToken: grant.access_token };
    },

    async profileOfToken(given) {
      const config = known ?? (await discover());
      const server = config.serverMetadata();
      keys ??= createRemoteJWKSet(new URL(server.jwks_uri ?? ''));
      const claims = await checkIdToken(given, keys, { issuer: server.issuer, audience: clientId });
      return profileOf(config, claims, given.accessToken);
    },
  };
}
