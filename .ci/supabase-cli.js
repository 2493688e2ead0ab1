// Has Supabase's own CLI push the migrations to a throwaway PostgreSQL, and advise on the result.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { importTypeScript, ROOT } from '../scripts/project.js';
import { startCluster } from '../tests/support/postgres-cluster.js';

/** Fetched here rather than installed with the project, because it takes 140 MB. */
const CLI = 'supabase@3.5.0';

/** The warnings that stand. docs/development/database.md says why. */
const ACCEPTED = {
  function_search_path_mutable: [
    'private.bit_of',
    'private.changed_cells',
    'private.column_list',
    'private.compound_key',
    'private.date_of',
    'private.fits',
    'private.former_cells',
    'private.is_outdated',
    'private.key_of',
    'private.keyed_lines',
    'private.lives_in',
    'private.matches_between',
    'private.next_trail',
    'private.numbered_lines',
    'private.record_with_id',
    'private.record_with_key',
    'private.records_in',
    'private.staged_with_key',
    'private.unmatched_records',
    'private.versions_of',
    'private.weight_of',
    'private.without_blanks',
  ],
  multiple_permissive_policies: ['private.files', 'private.streams'],
};

const cluster = await startCluster();
// The CLI writes notes beside the project and in its home, so both are made for the occasion.
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tallywall-supabase-'));
fs.cpSync(path.join(ROOT, 'supabase'), path.join(folder, 'supabase'), { recursive: true });
process.on('exit', () => {
  cluster.remove();
  fs.rmSync(folder, { recursive: true, force: true });
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

function supabase(...args) {
  const quiet = { SUPABASE_TELEMETRY_DISABLED: '1', SUPABASE_NO_UPDATE_NOTIFIER: '1' };
  const target = `--remote=${cluster.url}?sslmode=disable`;
  const answer = execFileSync('npx', ['--yes', CLI, ...args, target, '--output-format', 'json'], {
    cwd: folder,
    env: { ...process.env, ...quiet, SUPABASE_HOME: folder },
    encoding: 'utf8',
  });
  return JSON.parse(answer);
}

const { openPostgres } = await importTypeScript('src/server/database/postgres.ts');
const { installPlatform } = await importTypeScript('src/server/database/migrations.ts');
const database = await openPostgres(cluster.url, 60);
await database.transaction(installPlatform);
await database.close();

const { migrations } = supabase('db', 'push', '--yes');
assert.deepEqual(migrations, fs.readdirSync(path.join(ROOT, 'supabase/migrations')).sort());

const { results } = supabase('db', 'advisors');
assert.deepEqual(
  results.map(({ name, metadata }) => `${name}: ${metadata.schema}.${metadata.name}`).sort(),
  Object.entries(ACCEPTED)
    .flatMap(([name, subjects]) => subjects.map((subject) => `${name}: ${subject}`))
    .sort(),
);
console.log(`Pushed ${migrations.length} migrations, with no new warning.`);
