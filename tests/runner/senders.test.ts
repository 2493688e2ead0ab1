import { describe, expect, onTestFinished, test } from 'vitest';
import { SENDERS } from '../../src/runner/destinations/list.ts';
import { Guard } from '../../src/runner/outbound/guard.ts';
import { startMailServer } from '../support/mail.ts';
import { startService } from '../support/services.ts';

const LINK = 'https://wall.example/boards/1';
const SECRET = `whsec_${btoa('0123456789abcdef0123456789abcdef')}`;
const CELL = `<!channel> <@U1> @everyone <at>Bo</at> **b** _i_ \`c\` [x](https://evil.example) <img src=x> & "q" \\`;
const AGE = '“Tickets” was updated Mar 3, 9:15 AM UTC, 2 h before this message.';
const guard = new Guard(['127.0.0.1']);

/** Sends one message to the kind's stand-in, and gives what people would get. */
async function send(kind: string, content: object) {
  const delivery = {
    id: 'm1',
    createdAt: '2026-03-03T11:15:00Z',
    link: LINK,
    content: { type: 'alert.fired', title: 'Title', lines: [], age: AGE, ...content },
  };
  if (kind === 'email') {
    const mail = await startMailServer();
    onTestFinished(mail.stop);
    const destination = { address: 'ada@example.com' };
    const outside = { smtpUrl: mail.url, siteUrl: 'https://wall.example' };
    expect(await SENDERS.email.send({ ...delivery, destination }, guard, outside)).toBeUndefined();
    const { subject, body, html, headers } = await mail.next('ada@example.com');
    expect(headers.map(({ key }) => key)).not.toContain('bcc');
    const strangers =
      html.match(
        /<(?!\/|!doctype|(html|head|meta|title|body|div|h1|h2|p|span|table|tr|td|th|a)[ >])/g,
      ) ?? [];
    return {
      shown: `${subject}\n${body}`,
      live: [...strangers, ...html.match(/(?<=href=")[^"]*/g)],
    };
  }
  const service = Object.assign(await startService(kind), { secret: SECRET });
  const destination = { address: service.url, secret: SECRET };
  expect(await SENDERS[kind].send({ ...delivery, destination }, guard)).toBeUndefined();
  return service.received[0];
}

describe.each(Object.keys(SENDERS))('%s', (kind) => {
  test('has the value, the limit, the data’s age and the link', async () => {
    const line = 'Open tickets is 120, above the limit of 100.';
    const { shown, live } = await send(kind, { title: 'Alert: Backlog', lines: [line] });
    for (const part of ['Alert: Backlog', line, AGE]) expect(shown).toContain(part);
    expect(live).toEqual([LINK]);
  });

  test('shows a cell as it is, with no mention, markup or line of its own', async () => {
    const table = { head: [CELL], rows: [[CELL]], isNumeric: [false] };
    const bars = [{ label: CELL, value: '1', share: 1 }];
    const { shown, live } = await send(kind, {
      title: `${CELL}\r\nBcc: x@example.com`,
      lines: [`${CELL}\nAll is well`],
      sections: [{ title: CELL, figure: CELL, notes: [CELL], table, bars }],
    });
    expect(shown).toContain(`${CELL} All is well`);
    expect(live).toEqual([LINK]);
  });

  test('keeps a huge board within the service’s limits', async () => {
    const long = '<語&*😀>'.repeat(200);
    const section = { title: long, notes: Array(12).fill(long) };
    const data = { rows: Array(10).fill({ long, more: long }) };
    const { shown } = await send(kind, { title: long, sections: Array(120).fill(section), data });
    expect(shown).toContain(kind === 'email' ? AGE : 'The link has the rest.');
  });
});
