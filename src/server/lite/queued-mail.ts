import type { Context } from '../backend/context.ts';
import { composeMail, type MailKind } from '../mail/messages.ts';
import type { AuthBody } from './auth-bodies.ts';
import type { AuthService } from './auth-service.ts';
import { sealedLink } from './sealed-links.ts';

type Send = AuthService['mailer']['sendRecovery'];

/** Lite waits for the mail server while it holds the database. This mailer only posts a letter. */
export function queueMail(service: AuthService, context: Context, body: AuthBody): void {
  const { outbox, secrets, siteUrl } = context;
  const { code_challenge: challenge, code_challenge_method: method } = body;

  function withLink(kind: MailKind): Send {
    return async (to, hash, code, meta) => {
      const link = sealedLink(
        kind,
        { hash, challenge, method },
        meta?.redirectTo ?? siteUrl,
        secrets,
      );
      outbox.post(composeMail(kind, to, code, link));
    };
  }

  service.mailer = {
    sendConfirmation: withLink('signup'),
    sendRecovery: withLink('recovery'),
    sendMagicLink: withLink('magiclink'),
    sendEmailChange: withLink('email_change'),
    sendReauthentication: async (to, code) =>
      outbox.post(composeMail('reauthentication', to, code)),
  };
}
