import path from 'node:path';
import { z } from 'zod';
import { OperatorError } from './errors.ts';

/** The bundle runs from dist/node. */
const PACKAGE_ROOT = path.resolve(import.meta.dirname, '../..');

export const DEFAULT_PORT = 4280;

const count = z.coerce.number('must be a number').int('must be a whole number').min(0);
const webAddress = z.url({ protocol: /^https?$/, error: 'must start with http:// or https://' });
const hostOrRange = z.union([z.cidrv4(), z.cidrv6(), z.ipv6(), z.hostname()], {
  error: 'must be an address, a range such as 10.0.0.0/8 or a host name, with no port',
});

const settingsSchema = z.object({
  DATABASE_URL: z
    .url({ protocol: /^postgres(ql)?$/, error: 'must look like postgres://user:password@host/db' })
    .optional(),
  SITE_URL: webAddress.transform((url) => new URL(url).origin).optional(),
  SMTP_URL: z
    .url({ protocol: /^smtps?$/, error: 'must look like smtp://user:password@host:587' })
    .optional(),
  MAIL_FROM: z.string().optional(),
  CONFIRM_EMAIL: z.stringbool('must be true or false').default(false),
  PASSWORDS: z.stringbool('must be true or false').default(true),
  OPEN_SIGN_UP: z.stringbool('must be true or false').default(true),
  OIDC_ISSUER: webAddress
    .regex(
      /^(https:|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$))/,
      'must start with https://, unless it is on this machine',
    )
    .optional(),
  OIDC_CLIENT_ID: z.string().optional(),
  OIDC_CLIENT_SECRET: z.string().optional(),
  OIDC_NAME: z.string().optional(),
  GITHUB_CLIENT_ID: z.string().optional(),
  GITHUB_CLIENT_SECRET: z.string().optional(),
  GITHUB_OAUTH_URL: webAddress.optional(),
  GOOGLE_CLIENT_ID: z.string().optional(),
  GOOGLE_CLIENT_SECRET: z.string().optional(),
  GOOGLE_OAUTH_URL: webAddress.optional(),
  TOKEN_SECONDS: count.min(1).default(3600),
  BCRYPT_COST: count.min(4).max(16).default(10),
  TRUSTED_PROXIES: count.default(0),
  RATE_LIMIT_FACTOR: count.default(1),
  BACKUPS_KEPT: count.default(7),
  HANG_SECONDS: count.min(2).default(60),
  HOSTED_TIMEOUTS: z.stringbool('must be true or false').default(false),
  MAINTAIN_SECONDS: count.min(1).default(60),
  RUNNER: z.stringbool('must be true or false').default(true),
  RUNNER_MEMORY_MB: count.min(1).default(2048),
  RUNNER_HANG_SECONDS: count.min(2).default(60),
  OUTBOUND_ALLOW: z
    .string()
    .default('')
    .transform((list) => list.split(/[\s,]+/).filter(Boolean))
    .pipe(z.array(hostOrRange)),
  GOOGLE_SHEETS_API_URL: webAddress.default('https://sheets.googleapis.com'),
  LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  TALLYWALL_MIGRATIONS: z.string().default(path.join(PACKAGE_ROOT, 'supabase/migrations')),
  TALLYWALL_WEB: z.string().default(path.join(PACKAGE_ROOT, 'dist/web')),
});

export type Settings = z.infer<typeof settingsSchema>;

/** Reads the environment. An empty variable counts as unset. */
export function readSettings(env: NodeJS.ProcessEnv = process.env): Settings {
  const given = Object.fromEntries(Object.entries(env).filter(([, value]) => value !== ''));
  const { data: settings, error } = settingsSchema.safeParse(given);
  if (error) {
    const problems = error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`);
    throw new OperatorError(problems.join('\n'));
  }
  for (const provider of ['GITHUB', 'GOOGLE'] as const) {
    const [id, secret] = [`${provider}_CLIENT_ID`, `${provider}_CLIENT_SECRET`] as const;
    if (Boolean(settings[id]) !== Boolean(settings[secret])) {
      throw new OperatorError(`Set both ${id} and ${secret}, or neither.`);
    }
  }
  const company = [settings.OIDC_ISSUER, settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET];
  if (company.some(Boolean) && !company.every(Boolean)) {
    throw new OperatorError(
      'Set all of OIDC_ISSUER, OIDC_CLIENT_ID and OIDC_CLIENT_SECRET, or none.',
    );
  }
  const hasProvider =
    settings.OIDC_ISSUER ?? settings.GITHUB_CLIENT_ID ?? settings.GOOGLE_CLIENT_ID;
  if (!settings.PASSWORDS && !hasProvider) {
    throw new OperatorError('With PASSWORDS=false nobody could sign in. Set up a provider first.');
  }
  return settings;
}
