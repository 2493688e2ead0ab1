/** Why a provider's word was not taken, for the person signing in. The log has the details. */
import { log } from '../log.ts';
import { Refusal } from './refusal.ts';

/** Not 502: supabase-js reads no reason from a 5xx, and takes it for an outage of this server. */
export const PROVIDER_FAILED = 424;

const FAULTS = {
  provider_unreachable: [PROVIDER_FAILED, 'The provider is not answering'],
  provider_refused_client: [
    PROVIDER_FAILED,
    'The provider does not accept this server’s client id and secret',
  ],
  unexpected_failure: [PROVIDER_FAILED, 'The provider did not answer properly'],
  wrong_issuer: [400, 'The issuer is not the configured one'],
  wrong_audience: [400, 'The ID token is for another application'],
  wrong_nonce: [400, 'The nonce does not match that of the ID token'],
  id_token_expired: [400, 'The ID token has expired'],
  bad_id_token: [400, 'The ID token is malformed, or the provider did not sign it'],
} as const;

type Fault = keyof typeof FAULTS;

export function providerFault(code: Fault): Refusal {
  const [status, message] = FAULTS[code];
  return new Refusal(status, code, message);
}

/** What openid-client, jose and fetch say, on an error or on one of its causes. */
interface Clues {
  cause?: unknown;
  name?: string;
  message?: string;
  code?: string;
  status?: number;
  error?: string;
  claim?: string;
  attribute?: string;
}

function faultIn({
  name,
  message,
  code,
  status,
  error,
  claim,
  attribute,
}: Clues): Fault | undefined {
  if (claim === 'iss' || attribute === 'issuer' || message?.includes('"iss"'))
    return 'wrong_issuer';
  if (claim === 'aud' || claim === 'azp') return 'wrong_audience';
  if (claim === 'nonce' || message?.includes('"nonce"')) return 'wrong_nonce';
  if (claim === 'exp') return 'id_token_expired';
  if (error === 'invalid_client' || error === 'unauthorized_client')
    return 'provider_refused_client';
  const isSilent = name === 'TimeoutError' || name === 'JWKSTimeout' || message === 'fetch failed';
  if (isSilent || Number(status) >= 500) return 'provider_unreachable';
  const isForged =
    /^ERR_(JW|JOSE_(ALG|NOT))/.test(String(code)) || /JWT signature/.test(message ?? '');
  return isForged ? 'bad_id_token' : undefined;
}

export function refuseFor(err: unknown): never {
  if (err instanceof Refusal) throw err;
  const causes: Clues[] = [];
  for (let it = err as Clues | undefined; it; it = it.cause as Clues | undefined) causes.push(it);
  const fault = causes.map(faultIn).find(Boolean) ?? 'unexpected_failure';
  // Not the errors themselves, which hold tokens and claims.
  const reasons = causes.flatMap(({ error, message }) => error ?? message ?? []);
  log.warn({ fault, reasons }, 'A sign-in provider failed');
  throw providerFault(fault);
}
