import { once } from 'node:events';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { mayContact } from '../../src/runner/outbound/addresses.ts';
import { Guard } from '../../src/runner/outbound/guard.ts';
import { readSettings } from '../../src/server/settings.ts';
import { startSite } from '../support/web.ts';

const words = (text: string) => text.trim().split(/\s+/);
const REFUSAL = /private network.*OUTBOUND_ALLOW/;
const ask = (guard: Guard, url: string, more = {}) =>
  guard.request({ url, maxBytes: 1000, signal: AbortSignal.timeout(20_000), ...more });
/** Every name leads to this machine, so no test asks real DNS or goes anywhere else. */
const toLoopback = async () => [{ address: '127.0.0.1', family: 4 }];

test.each(
  words(`0.0.0.0 127.0.0.1 127.255.0.9 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 169.254.169.254
    100.64.0.1 224.0.0.1 255.255.255.255 :: ::1 ::ffff:127.0.0.1 ::ffff:a9fe:a9fe ::127.0.0.1 fe80::1%eth0
    fd00:ec2::254 fec0::1 ff02::1 64:ff9b::a00:1 2002:7f00:1:: nonsense`),
)('%s is refused', (address) => {
  expect(mayContact('example.com', address, [])).toBe(false);
});

test.each(words('8.8.8.8 172.15.255.255 172.32.0.1 100.128.0.1 2606:4700::1111 ::ffff:8.8.8.8'))(
  '%s is public',
  (address) => expect(mayContact('example.com', address, [])).toBe(true),
);

test('the setting lets through its addresses, ranges and names, and no others', () => {
  const { OUTBOUND_ALLOW: allowed } = readSettings({
    OUTBOUND_ALLOW: '10.0.0.5, 192.168.4.0/24,DB.corp,fd00::/8',
  });
  const cases = [
    ['a', '10.0.0.5', true],
    ['a', '::ffff:10.0.0.5', true],
    ['a', '10.0.0.6', false],
    ['a', '192.168.4.200', true],
    ['a', '192.168.5.1', false],
    ['db.corp.', '10.9.9.9', true],
    ['x.db.corp', '10.9.9.9', false],
    ['a', 'fd12::1', true],
  ];
  expect(
    cases.map(([host, address]) => [host, address, mayContact(host, address, allowed)]),
  ).toEqual(cases);
  expect(() => readSettings({ OUTBOUND_ALLOW: 'db.corp:5432' })).toThrow(/OUTBOUND_ALLOW.*no port/);
});

test('loopback is refused however it is spelt, over HTTP and for a database', async () => {
  const site = await startSite(() => 'rows');
  const { port } = new URL(site.url);
  const guard = new Guard([], toLoopback);
  for (const host of words('127.0.0.1 2130706433 0x7f.1 127.1 [::ffff:127.0.0.1] files.test')) {
    await expect(ask(guard, `http://${host}:${port}/`)).rejects.toThrow(REFUSAL);
  }
  expect(() => guard.connect('127.0.0.1', Number(port))).toThrow(REFUSAL);
  await expect(once(guard.connect('db.test', Number(port)), 'connect')).rejects.toThrow(REFUSAL);
  expect(site.requests).toEqual([]);
});

test('a redirect is checked again, and takes no header to another origin', async () => {
  const inner = await startSite(() => 'rows');
  const outer = await startSite(({ url }) => ({
    status: 302,
    headers: { location: url.searchParams.get('to') ?? '/' },
  }));
  const named = (site) => site.url.replace('127.0.0.1', 'files.test');
  const guard = new Guard(['files.test'], toLoopback);
  const headers = { 'X-Key': 'secret' };

  await expect(ask(guard, `${named(outer)}/?to=${inner.url}`)).rejects.toThrow(REFUSAL);
  await expect(ask(guard, `${named(outer)}/?to=data:,rows`)).rejects.toThrow('no web address');
  await expect(ask(guard, named(outer))).rejects.toThrow('redirects more than 5 times');
  expect(inner.requests).toEqual([]);

  const withLogin = named(outer).replace('//', '//ada:p%40ss@');
  const answer = await ask(guard, `${withLogin}/?to=${named(inner)}`, { headers });
  expect(String(answer.body)).toBe('rows');
  expect(outer.requests.at(-1).headers).toMatchObject({
    'x-key': 'secret',
    authorization: `Basic ${btoa('ada:p@ss')}`,
  });
  expect(Object.keys(inner.requests[0].headers).filter((it) => /key|auth/.test(it))).toEqual([]);
});

test('a name that comes to lead somewhere else is refused from then on', async () => {
  const site = await startSite(() => ({ headers: { connection: 'close' }, body: 'rows' }));
  let address = '127.0.0.1';
  const guard = new Guard(['127.0.0.1'], async () => [{ address, family: 4 }]);
  const url = site.url.replace('127.0.0.1', 'files.test');
  expect((await ask(guard, url)).status).toBe(200);
  address = '127.0.0.2';
  await expect(ask(guard, url)).rejects.toThrow(REFUSAL);
});

test('bytes are capped once unpacked, and time is capped midway', async () => {
  const guard = new Guard(['127.0.0.1']);
  const packed = await startSite(() => ({
    headers: { 'content-encoding': 'gzip' },
    body: gzipSync('0'.repeat(100_000)),
  }));
  await expect(ask(guard, packed.url)).rejects.toThrow('sent more than the limit of 1,000 bytes');
  const slow = await startSite((_, response) => void response.write('a,b\n'));
  await expect(ask(guard, slow.url, { signal: AbortSignal.timeout(200) })).rejects.toThrow(
    'did not answer in time',
  );
});
