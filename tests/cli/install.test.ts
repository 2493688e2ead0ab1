import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { ownFolder } from '../server/helpers.ts';
import { ROOT, spawnServe } from '../support/cli.ts';
import { clientsFor } from '../support/clients.ts';

const env = { ...process.env, NODE_ENV: undefined };
const run = (cwd: string, command: string, ...args: string[]) =>
  promisify(execFile)(command, args, { cwd, env });

async function packed() {
  const folder = ownFolder();
  // From a clone, so that packing builds nothing under the tests that are running here.
  await run(folder, 'git', 'clone', '--quiet', ROOT, 'clone');
  await run(path.join(folder, 'clone'), 'npm', 'pack', '--pack-destination', folder);
  return path.join(
    folder,
    fs.readdirSync(folder).find((name) => name.endsWith('.tgz'))!,
  );
}

test.each([
  ['npm pack', packed],
  ['a git URL', async () => `git+${pathToFileURL(ROOT).href}`],
])(
  'the last commit, installed from %s, serves with PGlite as its only dependency',
  async (_name, source) => {
    const home = ownFolder();
    fs.writeFileSync(path.join(home, 'package.json'), '{}');
    await run(home, 'npm', 'install', '--prefer-offline', '--no-audit', await source());
    const installed = fs
      .readdirSync(path.join(home, 'node_modules'))
      .filter((name) => !name.startsWith('.'));
    expect(installed).toEqual(['@electric-sql', 'tallywall']);

    const licences = (build: string) =>
      fs.readFileSync(path.join(home, 'node_modules/tallywall/dist', build, 'LICENCES.md'), 'utf8');
    expect(licences('node')).toMatch(/^## @supabase\/lite [^#]*Apache License/m);
    expect(licences('web')).toMatch(/^## react [^#]*Permission is hereby granted/m);
    // Only a style sheet brings in the first, and only a worker the second.
    expect(licences('web')).toMatch(/^## @fontsource-variable\/inter [^#]*SIL OPEN FONT LICENSE/m);
    expect(licences('web')).toMatch(/^## saxen [^#]*Permission is hereby granted/m);

    const args = ['--port', '0', '--data', path.join(home, 'data')];
    const { url, child, ended } = await spawnServe(
      args,
      {},
      path.join(home, 'node_modules/.bin/tallywall'),
    );
    onTestFinished(async () => {
      child.kill();
      await ended;
    });
    const page = await (await fetch(`${url}/sign-up`)).text();
    expect((await fetch(url + /src="(\/assets\/[^"]+)"/.exec(page)![1])).status).toBe(200);

    const { supabaseKey } = await (await fetch(`${url}/config.json`)).json();
    const owner = await clientsFor(url, supabaseKey).signUp();
    const { data: workspace } = await owner.from('workspaces').select('id').single();
    const columns = [{ name: 'Amount', type: 'number' }];
    await owner.rpc('create_dataset', {
      workspace: workspace!.id,
      name: 'Orders',
      columns,
      key_columns: [],
    });
    expect((await owner.from('datasets').select('name')).data).toEqual([{ name: 'Orders' }]);
  },
  1_200_000,
);
