import { type AuthService, original, refuse } from './auth-service.ts';

/** Lite refuses the type `email`, which hosted documents. To Lite, `magiclink` means the same. */
export async function renameEmailType(request: Request): Promise<Request> {
  const body = JSON.parse((await request.text()) || '{}') as { type?: unknown };
  if (body.type === 'email') body.type = 'magiclink';
  const headers = new Headers(request.headers);
  headers.delete('content-length');
  return new Request(request.url, { method: 'POST', headers, body: JSON.stringify(body) });
}

/** Lite would also trade a reauthentication code for a whole new session. */
export function refuseReauthenticationSignIn(service: AuthService): void {
  const verify = original(service, 'verifyOtp');
  service.verifyOtp = async (proof) => {
    if (proof.type !== 'reauthentication') return verify(proof);
    return refuse(service, 400, 'validation_failed', 'Invalid email verification type');
  };
}
