import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { log } from '../log.ts';
import type { Settings } from '../settings.ts';
import type { Mail } from './messages.ts';

/** Auth sends mail from inside a transaction, so `post` returns without waiting for delivery. */
export interface Outbox {
  post(mail: Mail): void;
  /** Gives waiting mail a moment to leave before the process ends. */
  drain(): Promise<unknown>;
}

const MAX_WAITING = 1000;
const DRAIN_MS = 3000;

const consoleOutbox: Outbox = {
  post({ to, subject, text }) {
    const body = text.replaceAll('\n\n', '\n').replace(/^/gm, '  ');
    process.stdout.write(
      `Mail to ${to}: ${subject} (shown here because SMTP_URL is not set)\n${body}\n`,
    );
  },
  drain: () => Promise.resolve(),
};

function isRefusedForGood(error: Error): boolean {
  return 'responseCode' in error && Number(error.responseCode) >= 500;
}

async function smtpOutbox(url: string, from: string): Promise<Outbox> {
  const { createTransport } = await import('nodemailer');
  const transport = createTransport(url);
  const waiting = new Set<Promise<unknown>>();

  // About a quarter of an hour of attempts, well within the life of a code.
  const deliver = ({ to, subject, text }: Mail): Promise<unknown> =>
    pRetry(() => transport.sendMail({ from, to: { name: '', address: to }, subject, text }), {
      retries: 10,
      shouldRetry: ({ error }) => !isRefusedForGood(error),
      onFailedAttempt: ({ error }) => log.warn({ err: error }, 'Could not send a mail'),
    });

  return {
    post(mail) {
      if (waiting.size >= MAX_WAITING) return log.error('Dropped a mail: too many are waiting');
      const delivery = deliver(mail)
        .catch((err: unknown) => log.error({ err }, 'Gave up on a mail'))
        .finally(() => waiting.delete(delivery));
      waiting.add(delivery);
    },
    drain: () => Promise.race([Promise.all(waiting), sleep(DRAIN_MS)]),
  };
}

export async function createOutbox(settings: Settings, siteUrl: string): Promise<Outbox> {
  if (!settings.SMTP_URL) return consoleOutbox;
  const from = settings.MAIL_FROM ?? `Tallywall <tallywall@${new URL(siteUrl).hostname}>`;
  return smtpOutbox(settings.SMTP_URL, from);
}
