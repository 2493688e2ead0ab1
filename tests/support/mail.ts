import { EventEmitter, once } from 'node:events';
import { text } from 'node:stream/consumers';
import PostalMime from 'postal-mime';
import { SMTPServer } from 'smtp-server';

function readMail(to: string, subject: string, body: string) {
  const link = /https?:\/\/\S+/.exec(body)?.[0] ?? '';
  return { to, subject, body, link, code: /code: (\d{6})/.exec(body)?.[1] ?? '' };
}

export type ReceivedMail = ReturnType<typeof readMail>;

/** The mail for `to` that a server without SMTP_URL has printed, oldest first. */
export function printedMail(output: string, to: string) {
  const mails = output.matchAll(/^Mail to (\S+): (.*) \(.*\)\n((?: {2}.*\n)+)/gm);
  return [...mails]
    .map(([, ...parts]) => readMail(parts[0], parts[1], parts[2]))
    .filter((mail) => mail.to === to);
}

/** A real SMTP server on loopback. Pass its `url` as SMTP_URL. */
export async function startMailServer() {
  const unread: ReceivedMail[] = [];
  const arrivals = new EventEmitter();
  const password = 'smtp-password-1234';
  let gate: (id: string) => Promise<void> = async () => {};

  async function receive(stream, session) {
    const {
      subject,
      text: body,
      html,
      messageId,
      headers,
    } = await PostalMime.parse(await text(stream));
    await gate(messageId);
    const to = session.envelope.rcptTo[0].address;
    unread.push({ ...readMail(to, subject, body), html, messageId, headers });
    arrivals.emit('mail');
  }

  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth: (login, _session, done) =>
      login.password === password
        ? done(null, { user: login.username })
        : done(new Error('Wrong password')),
    onData: (stream, session, done) => void receive(stream, session).then(() => done(), done),
  });
  server.on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `smtp://tallywall:${password}@127.0.0.1:${server.server.address().port}`,
    password,
    unread,
    /** Waits for the oldest unread mail to this address. */
    async next(to: string) {
      const signal = AbortSignal.timeout(30_000);
      const position = () => unread.findIndex((mail) => mail.to === to);
      while (position() < 0) await once(arrivals, 'mail', { signal });
      return unread.splice(position(), 1)[0];
    },
    /** Runs before each mail is accepted, and may delay or refuse it. */
    beforeAccepting(check: (id: string) => Promise<void>) {
      gate = check;
    },
    stop: () => new Promise<void>((closed) => server.close(closed)),
  };
}
