import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { composeMail } from '../../../src/server/mail/messages.ts';
import { ROOT } from '../../support/cli.ts';

const read = (file: string) => fs.readFileSync(path.join(ROOT, file), 'utf8');
const words = (text: string) => text.match(/[\w.{}]*[\w}]/g);

test.each([
  ['confirmation', 'signup', 'email'],
  ['recovery', 'recovery', 'recovery'],
  ['magic_link', 'magiclink', 'email'],
  ['email_change', 'email_change', 'email_change'],
  ['reauthentication', 'reauthentication', undefined],
] as const)("Supabase's %s mail says what the embedded server's does", (name, kind, type) => {
  const entry = new RegExp(`template\\.${name}]\nsubject = "(.*)"\ncontent_path = "(.*)"`);
  const [, subject, file] = entry.exec(read('supabase/config.toml'))!;
  const html = read(file);
  const mail = composeMail(kind, 'ada@example.com', '{{ .Token }}', type && ' ');

  expect(subject).toBe(mail.subject);
  expect(words(html.replaceAll(/<[^>]*>/g, ' '))).toEqual(words(mail.text));
  expect(/href="(.*?)"/.exec(html)?.[1]).toBe(
    type && `{{ .RedirectTo }}#token_hash={{ .TokenHash }}&amp;type=${type}`,
  );
});
