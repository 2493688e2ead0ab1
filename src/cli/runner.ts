import { Command, Option } from 'commander';
import { Runner } from '../runner/runner.ts';
import { OperatorError } from '../server/errors.ts';
import { log } from '../server/log.ts';
import { readSettings } from '../server/settings.ts';
import { isLoginRefused } from '../sync/errors.ts';

interface Options {
  url: string;
  key: string;
}

async function run(backend: Options): Promise<void> {
  if (!/^https?:\/\/./.test(backend.url)) {
    throw new OperatorError('The backend’s address must start with http:// or https://.');
  }
  const settings = readSettings();
  log.level = settings.LOG_LEVEL;
  const runner = new Runner({
    backend,
    outside: {
      allowed: settings.OUTBOUND_ALLOW,
      siteUrl: settings.SITE_URL ?? new URL(backend.url).origin,
      smtpUrl: settings.SMTP_URL,
      mailFrom: settings.MAIL_FROM,
      sheetsApiUrl: settings.GOOGLE_SHEETS_API_URL,
    },
    memoryMb: settings.RUNNER_MEMORY_MB,
    hangSeconds: settings.RUNNER_HANG_SECONDS,
    log,
  });
  process.on('SIGINT', () => runner.stop()).on('SIGTERM', () => runner.stop());
  // Only one that `serve` started has a parent to lose.
  process.on('disconnect', () => process.exit(1));
  if (process.send && !process.connected) process.exit(1);

  await runner.run().catch((error: unknown) => {
    if (!isLoginRefused(error)) throw error;
    throw new OperatorError(`${backend.url} turned the key down. A runner needs the secret key.`);
  });
  process.exit(0);
}

export const runnerCommand = new Command('runner')
  .description(
    'do a backend’s work that needs no browser: screens, links, alerts, sources and digests',
  )
  .addOption(
    new Option('--url <url>', 'the backend’s address').env('SUPABASE_URL').makeOptionMandatory(),
  )
  .addOption(
    new Option('--key <key>', 'its secret key').env('SUPABASE_SECRET_KEY').makeOptionMandatory(),
  )
  .action(run);
