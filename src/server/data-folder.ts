import { randomBytes } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { writeAtomically } from './durable-files.ts';
import { codeOf, messageOf, OperatorError } from './errors.ts';

export interface DataFolder {
  root: string;
  database: string;
  objects: string;
  uploads: string;
  backups: string;
  scratch: string;
  reserve: string;
  secrets: string;
  migrations: string;
}

export function dataFolder(directory: string): DataFolder {
  const root = path.resolve(directory);
  return {
    root,
    database: path.join(root, 'database'),
    objects: path.join(root, 'objects'),
    uploads: path.join(root, 'uploads'),
    backups: path.join(root, 'backups'),
    scratch: path.join(root, 'scratch'),
    reserve: path.join(root, 'reserve'),
    secrets: path.join(root, 'secrets.json'),
    migrations: path.join(root, 'migrations.txt'),
  };
}

export async function createDataFolder({ root }: DataFolder): Promise<void> {
  try {
    await fs.mkdir(root, { recursive: true, mode: 0o700 });
    await fs.access(root, fs.constants.W_OK);
  } catch (error) {
    throw new OperatorError(`Cannot write to the data folder ${root}: ${messageOf(error)}`);
  }
}

export const secretsSchema = z.object({
  jwtSecret: z.string().min(32),
  publishableKey: z.string().startsWith('sb_publishable_'),
  secretKey: z.string().startsWith('sb_secret_'),
});

export type Secrets = z.infer<typeof secretsSchema>;

export function randomSecret(): string {
  return randomBytes(32).toString('base64url');
}

export async function readSecrets(folder: DataFolder): Promise<Secrets | undefined> {
  try {
    return secretsSchema.parse(JSON.parse(await fs.readFile(folder.secrets, 'utf8')));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    if (codeOf(error)) throw new OperatorError(`Cannot read the secrets: ${messageOf(error)}`);
    throw new OperatorError(
      `${folder.secrets} is damaged. Delete it to have new secrets made; open pages must then be reloaded.`,
    );
  }
}

export async function writeSecrets(folder: DataFolder, secrets: Secrets): Promise<void> {
  await writeAtomically(folder.secrets, (draft) =>
    fs.writeFile(draft, JSON.stringify(secrets, null, 2), { mode: 0o600 }),
  );
}

export async function ensureSecrets(folder: DataFolder): Promise<Secrets> {
  const existing = await readSecrets(folder);
  if (existing) return existing;
  const secrets = {
    jwtSecret: randomSecret(),
    publishableKey: `sb_publishable_${randomSecret()}`,
    secretKey: `sb_secret_${randomSecret()}`,
  };
  await writeSecrets(folder, secrets);
  return secrets;
}
