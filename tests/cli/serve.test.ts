import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { reachHolder, takeLock } from '../../src/server/folder-lock.ts';
import { fileServer, ownFolder } from '../server/helpers.ts';
import { runCli } from '../support/cli.ts';

const server = await fileServer();

async function refusal(args: string[], env = {}) {
  const { code, stderr } = await runCli(
    ['serve', '--port', '0', '--data', ownFolder(), ...args],
    env,
  );
  expect(code).toBe(1);
  expect(stderr).not.toMatch(/^\s+at /m);
  return stderr;
}

test('a port or a data folder in use is named', async () => {
  const { port } = new URL(server.url);
  expect(await refusal(['--port', port])).toContain(`Port ${port} is in use`);
  expect(await refusal(['--data', server.dataDir])).toContain(`${server.dataDir} is in use`);
  expect(await server.sql('select 1 as n')).toEqual([{ n: 1 }]);
});

test('bad flags and settings are named', async () => {
  expect(await refusal(['--port', '70000'])).toContain('0 to 65535');
  expect(await refusal(['--data', import.meta.filename])).toContain(
    'Cannot write to the data folder',
  );
  expect(await refusal([], { SMTP_URL: 'mail.example.com' })).toContain('SMTP_URL: must look like');
  expect(await refusal([], { GITHUB_CLIENT_ID: 'a' })).toContain('GITHUB_CLIENT_SECRET');
});

test('a database that cannot be reached is named without its password', async () => {
  const doorman = net.createServer((socket) => socket.resetAndDestroy());
  await new Promise<void>((listening) => doorman.listen(0, '127.0.0.1', listening));
  const { port } = doorman.address() as net.AddressInfo;
  await new Promise((closed) => doorman.close(closed));
  const message = await refusal([], {
    DATABASE_URL: `postgres://ada:hunter2@127.0.0.1:${port}/db`,
  });
  expect(message).toContain('Cannot connect to DATABASE_URL');
  expect(message).not.toContain('hunter2');
});

test("the secrets are the owner's alone, and commands must show them", async () => {
  const file = path.join(server.dataDir, 'secrets.json');
  const secrets = fs.readFileSync(file, 'utf8');
  expect(fs.statSync(file).mode & 0o077).toBe(0);
  fs.writeFileSync(file, secrets.replace('sb_secret_', 'sb_secret_x'));
  await expect(server.sql('select 1')).rejects.toThrow(/does not accept the key/);
  fs.writeFileSync(file, secrets);
});

test('one of many contenders gets a folder, even one with a very long path', async () => {
  const folder = path.join(ownFolder(), 'long-'.repeat(30));
  fs.mkdirSync(folder);
  const contenders = Array.from({ length: 5 }, () => net.createServer());
  onTestFinished(() => contenders.forEach((contender) => contender.close()));
  const outcomes = await Promise.all(
    contenders.map((contender) => takeLock(folder, 'server', contender)),
  );
  expect(outcomes.filter(Boolean)).toHaveLength(1);

  contenders[outcomes.indexOf(true)].close();
  expect(await reachHolder(folder, 'server')).toBeUndefined();
});
