import { text } from 'node:stream/consumers';
import { Command } from 'commander';
import type { Call } from '../server/backend/protocol.ts';
import { dataFolder } from '../server/data-folder.ts';
import { OperatorError } from '../server/errors.ts';
import { withBackend } from '../server/supervisor/with-backend.ts';
import { dataOption } from './options.ts';

interface Options {
  json?: true;
  passwordStdin?: true;
  yes?: true;
}

export const usersCommand = new Command('users')
  .description('list and manage accounts, also while serving')
  .addOption(dataOption())
  .configureHelp({ showGlobalOptions: true });

function onData(work: (call: Call) => Promise<string>, mayBeEmpty = false): Promise<void> {
  const { data } = usersCommand.opts<{ data: string }>();
  return withBackend(dataFolder(data), async (call) => console.log(await work(call)), {
    mayBeEmpty,
  });
}

async function listing(call: Call, asJson: boolean): Promise<string> {
  const accounts = await call('listUsers');
  if (asJson) return JSON.stringify(accounts, null, 2);
  if (accounts.length === 0) return 'There are no accounts yet.';
  const width = Math.max(...accounts.map(({ email }) => email.length));
  const line = (email: string, status: string, created: string, lastSignIn: string): string =>
    [email.padEnd(width), status.padEnd(11), created.padEnd(10), lastSignIn].join('  ');
  const rows = accounts.map(({ email, status, created, lastSignIn }) =>
    line(email, status, created.slice(0, 10), lastSignIn?.slice(0, 10) ?? 'never'),
  );
  return [line('Email', 'Status', 'Created', 'Last sign-in'), ...rows].join('\n');
}

async function recovery(call: Call, email: string): Promise<string> {
  const { link, code } = await call('recoverUser', email);
  return `Within an hour, ${email} can choose a password with this link:\n${link}\nOr with this code: ${code}`;
}

usersCommand
  .command('list', { isDefault: true })
  .description('show every account')
  .option('--json', 'print JSON')
  .action(({ json }: Options) => onData((call) => listing(call, json === true)));

usersCommand
  .command('create <email>')
  .description('add a confirmed account, and print a link for choosing its password')
  .option('--password-stdin', 'read the password from standard input instead')
  .action(async (email: string, { passwordStdin }: Options) => {
    const password = passwordStdin ? (await text(process.stdin)).replace(/\r?\n$/, '') : null;
    await onData(async (call) => {
      const hasPasswords = await call('createUser', email, password);
      if (!hasPasswords)
        return `Created ${email}. Passwords are off, so it signs in by a provider.`;
      return password === null ? recovery(call, email) : `Created ${email}.`;
    }, true);
  });

usersCommand
  .command('recover <email>')
  .description('print a link for choosing a new password')
  .action((email: string) => onData((call) => recovery(call, email)));

usersCommand
  .command('reset-factor <email>')
  .description('remove the second factor of someone who lost their phone, and sign them out')
  .action((email: string) =>
    onData(async (call) =>
      (await call('resetSecondFactor', email))
        ? `${email} is signed out everywhere, and no longer has a second factor.`
        : `${email} has no second factor.`,
    ),
  );

usersCommand
  .command('disable <email>')
  .description('sign an account out everywhere and keep it out')
  .action((email: string) =>
    onData((call) => call('setDisabled', email, true).then(() => `Disabled ${email}.`)),
  );

usersCommand
  .command('enable <email>')
  .description('let a disabled account sign in again')
  .action((email: string) =>
    onData((call) => call('setDisabled', email, false).then(() => `Enabled ${email}.`)),
  );

usersCommand
  .command('delete <email>')
  .description('remove an account for good')
  .option('--yes', 'confirm')
  .action((email: string, { yes }: Options) => {
    if (!yes) throw new OperatorError(`Deleting ${email} cannot be undone. Add --yes to go ahead.`);
    return onData((call) => call('deleteUser', email).then(() => `Deleted ${email}.`));
  });
