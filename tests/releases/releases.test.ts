// Each folder in fixtures/ is what one release stored. Add one with STORE_RELEASE=<version>, and
// never change those that are there.
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { restoreSteps } from '../../src/sync/import-steps.ts';
import { runImport } from '../../src/sync/run-import.ts';
import { supabaseTransport } from '../../src/sync/supabase-transport.ts';
import { startServer } from '../support/server.ts';
import { call, importRows, storedRows } from '../support/team.ts';
import { migrationHashes, postgresMajor, readViews, storeRelease } from './store.ts';

const FIXTURES = path.join(import.meta.dirname, 'fixtures');

if (process.env.STORE_RELEASE) await storeRelease(path.join(FIXTURES, process.env.STORE_RELEASE));

test.each(fs.readdirSync(FIXTURES))(
  'what %s stored opens whole, and goes on working',
  { timeout: 180_000 },
  async (release) => {
    const stored = JSON.parse(fs.readFileSync(path.join(FIXTURES, release, 'stored.json'), 'utf8'));
    expect(migrationHashes(), 'a released migration is never edited').toMatchObject(
      stored.migrations,
    );

    const server = await startServer({ pglite: true });
    onTestFinished(() => server.stop());
    expect(await postgresMajor(server), 'PGlite cannot open another major version’s folder').toBe(
      stored.pgliteMajor,
    );
    const archive = path.join(FIXTURES, release, 'backup.tar.gz');
    expect(await server.cli(['restore', archive])).toMatchObject({ code: 0 });
    const clients = await server.reconnect();

    const [session] = await server.sql<{ refresh_token: string }>(
      `select token as refresh_token from auth.refresh_tokens
       where not revoked and user_id::text = (select id::text from auth.users where email = 'ada@example.com')`,
    );
    const returning = clients.client();
    expect((await returning.auth.refreshSession(session)).error).toBeNull();
    expect((await returning.from('workspaces').select()).data).toMatchObject(
      stored.views.workspaces,
    );

    const owner = await clients.signIn('ada@example.com');
    expect(await readViews(owner)).toMatchObject(stored.views);
    expect((await owner.storage.from('files').download(stored.storageKey)).data?.size).toBe(1);

    const fed = await call(clients.client(), 'write_feed', {
      key: stored.key,
      mode: 'append',
      rows: '[{}]',
    });
    expect(fed).toMatchObject({ added: 1 });
    const screen = await call(await clients.signInAnonymously(), 'check_in_screen', {
      secret: 'a'.repeat(32),
    });
    expect(screen).toMatchObject({ screen: stored.screen });

    const { orders } = stored;
    expect(await importRows(owner, orders, 'merge', [['A-3', 2]])).toMatchObject({
      added: 0,
      changed: 1,
    });
    const { data: mirror } = await owner
      .from('imports')
      .select('id')
      .match({ dataset_id: orders, mode: 'mirror' })
      .single();
    await runImport(restoreSteps(supabaseTransport(owner), orders, mirror!.id), {});
    expect((await storedRows(server, orders)).map(([, { c1, c2 }]) => [c1, c2])).toEqual([
      ['東京-1', 0.1],
      ['A-2', -5],
    ]);
  },
);
