import fs from 'node:fs';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { addressesOf, clientAddress } from '../../src/server/front/addresses.ts';
import { scratchFolder } from '../support/cli.ts';
import { fileServer } from './helpers.ts';

const web = scratchFolder();
afterAll(() => fs.rmSync(web, { recursive: true }));
const script = 'console.log("hello");\n'.repeat(500);
fs.mkdirSync(path.join(web, 'assets'));
fs.writeFileSync(path.join(web, 'assets/app-1234.js'), script);
fs.writeFileSync(path.join(web, 'index.html'), '<title>First</title>');

const server = await fileServer({
  env: { TALLYWALL_WEB: web, SITE_URL: 'https://wall.example.com' },
});
const get = (route: string, init?: RequestInit) => fetch(server.url + route, init);

test('every page address gets the app, which is always checked for a newer one', async () => {
  for (const route of ['/', '/boards/123', '/_system/info', '/%E0%A4%A', '/..%2f..%2fetc/passwd']) {
    const response = await get(route);
    expect(await response.text()).toContain('<title>');
    expect(response.headers.get('cache-control')).toBe('no-cache');
  }
});

test('a link that lists a thousand values in its query gets the app', async () => {
  const values = Array.from({ length: 1000 }, (_, index) => `Müller & Söhne, Filiale ${index}`);
  const response = await get(`/boards/1?${new URLSearchParams({ view: JSON.stringify(values) })}`);
  expect(await response.text()).toContain('<title>');
});

test('hashed assets are compressed and immutable, and a missing one is not the app', async () => {
  const response = await get('/assets/app-1234.js', { headers: { 'accept-encoding': 'gzip' } });
  expect(await response.text()).toBe(script);
  expect(response.headers.get('content-encoding')).toBe('gzip');
  expect(response.headers.get('cache-control')).toContain('immutable');
  expect((await get('/assets/app-0000.js')).status).toBe(404);
  expect((await get('/', { method: 'POST' })).status).toBe(405);
});

test('pages run only their own scripts, and cannot be framed', async () => {
  const headers = Object.fromEntries((await get('/')).headers);
  expect(headers['content-security-policy']).toMatch(
    /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
  );
  expect(headers).toMatchObject({
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'same-origin',
    'strict-transport-security': 'max-age=31536000',
  });
});

test('/config.json names the backend, and a release that changes with the build', async () => {
  const before = await (await get('/config.json')).json();
  expect(before).toEqual({
    supabaseUrl: '/',
    supabaseKey: expect.stringMatching(/^sb_publishable_/),
    release: expect.any(String),
    mail: 'console',
  });
  fs.writeFileSync(path.join(web, 'index.html'), '<title>Second</title>');
  expect((await (await get('/config.json')).json()).release).not.toBe(before.release);
});

test.each([
  [0, '192.0.2.1, 192.0.2.2', '10.0.0.1'],
  [1, '192.0.2.1, 192.0.2.2', '192.0.2.2'],
  [2, '192.0.2.1, 192.0.2.2', '192.0.2.1'],
  [1, undefined, '10.0.0.1'],
])(
  'behind %i proxies, a request forwarded for %s comes from %s',
  (proxies, forwarded, expected) => {
    const request = {
      headers: { 'x-forwarded-for': forwarded },
      socket: { remoteAddress: '10.0.0.1' },
    };
    expect(clientAddress(request as never, proxies)).toBe(expected);
  },
);

test('a server on every interface is known by addresses that others can open', () => {
  const { local, network } = addressesOf('0.0.0.0', 4280);
  expect(local).toBe('http://127.0.0.1:4280');
  expect(network.join()).not.toMatch(/\/\/(127|0)\./);
  expect(addressesOf('::1', 80)).toMatchObject({ local: 'http://[::1]', network: [] });
});
