import { asFailure } from '../../outbound/failure.ts';
import type { Delivery, Sender } from '../contract.ts';
import { SEND_TIMEOUT_MS } from '../post.ts';
import { LINK_LABEL, oneLine, paragraphsOf } from '../text.ts';
import { htmlOf, STOP_LABEL } from './html.ts';

const NO_MAIL_SERVER = 'This installation has no mail server. Its operator can set SMTP_URL.';

function textOf({ content, link, stopLink }: Delivery): string {
  return [
    oneLine(content.title),
    ...paragraphsOf(content).map(({ heading, lines }) =>
      [heading, ...lines].filter(Boolean).join('\n'),
    ),
    content.age && oneLine(content.age),
    `${LINK_LABEL}: ${link}`,
    stopLink && `${STOP_LABEL}: ${stopLink}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** The mail server is the operator's own choice, so it needs no guard. */
export const email: Sender = {
  restMs: 0,
  async send(delivery, _guard, { smtpUrl, mailFrom, siteUrl }) {
    if (!smtpUrl) return { problem: NO_MAIL_SERVER, isFinal: true };
    const { id, content, destination, stopLink } = delivery;
    const { createTransport } = await import('nodemailer');
    const server = new URL(smtpUrl);
    for (const stage of ['connection', 'greeting', 'socket']) {
      if (!server.searchParams.has(`${stage}Timeout`))
        server.searchParams.set(`${stage}Timeout`, String(SEND_TIMEOUT_MS * 2));
    }
    const { hostname } = new URL(siteUrl);
    try {
      await createTransport(server.href).sendMail({
        from: mailFrom ?? `Tallywall <tallywall@${hostname}>`,
        to: { name: '', address: destination.address },
        messageId: `<${id}@${hostname}>`,
        subject: oneLine(content.title, 200),
        text: textOf(delivery),
        html: htmlOf(delivery),
        headers: { 'Auto-Submitted': 'auto-generated' },
        list: stopLink ? { unsubscribe: stopLink } : undefined,
      });
      return undefined;
    } catch (error) {
      const { code, responseCode } = error as { code?: string; responseCode?: number };
      if (code === 'EAUTH')
        return { problem: 'The mail server turned down the login in SMTP_URL.' };
      if (!responseCode) throw asFailure(error, 'The mail server');
      return {
        problem: `The mail server refused it (${responseCode}).`,
        isFinal: responseCode >= 500,
      };
    }
  },
};
