import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import postgres from 'postgres';
import lockfile from 'proper-lockfile';
import { ROOT, spawnServe } from './cli.ts';

export const PRODUCT_MIGRATIONS = path.join(ROOT, 'supabase/migrations');
/** A small schema for testing the server apart from the product's own. */
export const FIXTURE_MIGRATIONS = path.join(ROOT, 'tests/server/fixtures/migrations');

const TEMPLATES = path.join(os.tmpdir(), `tallywall-templates-${os.userInfo().username}`);
const DAY_MS = 24 * 60 * 60 * 1000;

function templateFor(migrations?: string) {
  const { dependencies } = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'));
  const hash = createHash('sha256').update(JSON.stringify(dependencies));
  hash.update(fs.readFileSync(path.join(ROOT, 'src/server/database/platform.sql')));
  for (const file of migrations ? fs.readdirSync(migrations).sort() : []) {
    hash.update(file).update(fs.readFileSync(path.join(migrations!, file)));
  }
  // Dated, so that old templates can be removed without racing a test that copies one.
  return path.join(
    TEMPLATES,
    `${Math.floor(Date.now() / DAY_MS)}-${hash.digest('hex').slice(0, 16)}`,
  );
}

function removeOldTemplates() {
  for (const name of fs.readdirSync(TEMPLATES)) {
    const isOld = parseInt(name) < Date.now() / DAY_MS - 2;
    if (isOld) fs.rmSync(path.join(TEMPLATES, name), { recursive: true, force: true });
  }
}

async function makeTemplate(template: string, migrations?: string) {
  const draft = fs.mkdtempSync(`${template}-`);
  try {
    if (migrations) await copyTemplate(draft);
    const env = { TALLYWALL_MIGRATIONS: migrations ?? draft, BACKUPS_KEPT: '0' };
    const { child, ended } = await spawnServe(['--port', '0', '--data', draft], env);
    child.kill();
    await ended;
    fs.renameSync(path.join(draft, 'database'), template);
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
}

/** Puts a migrated PGlite database in `dataDir`, copied from a template that is made only once. */
export async function copyTemplate(dataDir: string, migrations?: string) {
  const template = templateFor(migrations);
  if (!fs.existsSync(template)) {
    fs.mkdirSync(TEMPLATES, { recursive: true });
    removeOldTemplates();
    const retries = { forever: true, factor: 1, minTimeout: 200 };
    const release = await lockfile.lock(template, { realpath: false, stale: 60_000, retries });
    try {
      if (!fs.existsSync(template)) await makeTemplate(template, migrations);
    } finally {
      await release();
    }
  }
  fs.cpSync(template, path.join(dataDir, 'database'), { recursive: true });
}

/** Makes an empty database on the PostgreSQL server at `adminUrl`. */
export async function createDatabase(adminUrl: string) {
  const run = async (statement: string) => {
    const admin = postgres(adminUrl, { max: 1, onnotice: () => {} });
    await admin.unsafe(statement).finally(() => admin.end());
  };
  const name = `tallywall_test_${randomBytes(6).toString('hex')}`;
  await run(`create database ${name}`);
  const url = new URL(adminUrl);
  url.pathname = name;
  return { url: url.href, drop: () => run(`drop database ${name} with (force)`) };
}
