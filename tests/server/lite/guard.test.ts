import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { fileServer, newEmail, request } from '../helpers.ts';

const server = await fileServer({ env: { MAINTAIN_SECONDS: '1', LOG_LEVEL: 'debug' } });
const ada = await server.signUp();
const asAda = { authorization: `Bearer ${ada.token}` };
const files = ada.storage.from('files');

/** Sends the path exactly as written, which fetch would first tidy. */
function statusOfRawPath(route: string) {
  return new Promise((resolve, reject) => {
    const options = { path: route, headers: { apikey: server.key } };
    http
      .get(server.url, options, (response) => resolve(response.resume().statusCode))
      .on('error', reject);
  });
}

describe('routes that are not listed', () => {
  test.each([
    '/rest/v1/../../_system/info',
    '/auth/v1/%2e%2e/%2e%2e/_system/config',
    '/storage/v1/object/a/../../../../_system/introspect',
    '/rest/v1/',
    '/auth/v1/admin/users',
    '/storage/v1/bucket',
    '/storage/v1/upload/resumable/00000000000000000000000000000000',
  ])('GET %s is refused', async (route) =>
    expect(await statusOfRawPath(route)).toBeOneOf([400, 404]),
  );

  test.each([
    '/auth/v1/magiclink',
    '/storage/v1/bucket',
    '/storage/v1/object/move',
    '/storage/v1/object/copy',
    '/storage/v1/object/upload/sign/files/a',
  ])('POST %s is not found', async (route) => {
    expect((await request(server, route, { body: {}, headers: asAda })).status).toBe(404);
  });
});

test('no other site is given leave to read an answer', async () => {
  for (const route of ['/rest/v1/notes', '/storage/v1/object/files/a', '/auth/v1/settings']) {
    const response = await request(server, route, {
      headers: { ...asAda, origin: 'https://example.com' },
    });
    expect(response.headers.get('access-control-allow-origin')).toBeNull();
  }
});

test('a private table cannot be reached by embedding it', async () => {
  expect((await ada.from('notes').select('id, users(email)')).error).not.toBeNull();
  expect((await ada.from('passes').select()).status).toBe(404);
});

test('a request past its size limit is told so', async () => {
  const { status, error } = await ada.rpc('same_text', { words: 'x'.repeat(33 * 1024 * 1024) });
  expect([status, error?.message]).toEqual([413, expect.stringMatching(/limit of \d+ bytes/)]);
});

test("overlapping requests neither borrow each other's role nor undo each other's writes", async () => {
  const visitor = server.client();
  const rounds = Array.from({ length: 30 }, async (_, round) => {
    const [own, foreign] = await Promise.all([
      ada.from('notes').select('id').limit(1),
      visitor.from('notes').select('id'),
      ada.rpc('add_note', { body: `round ${round}` }),
      ada.rpc('numbers', { amount: -1 }),
    ]);
    return [own.status, foreign.status];
  });
  expect(await Promise.all(rounds)).toEqual(Array(30).fill([200, 401]));
  expect((await ada.from('notes').select('id').like('body', 'round %')).data).toHaveLength(30);
});

test('triggers on auth.users can read the metadata as JSON', async () => {
  await server.signUp(newEmail(), { name: 'Grace' });
  expect(await server.sql('select name from private.calls')).toContainEqual({
    name: 'greet Grace',
  });
});

describe('storage', () => {
  test("a body of unstated length cannot pass a bucket's limit", async () => {
    const response = await fetch(`${server.url}/storage/v1/object/pictures/${ada.user.id}/big`, {
      method: 'POST',
      headers: { ...asAda, 'content-type': 'image/png' },
      body: new Blob([Buffer.alloc(5000)]).stream(),
      duplex: 'half',
    } as RequestInit);
    expect(await response.json()).toMatchObject({ statusCode: '411' });
  });

  test('an uploaded page cannot run, and downloads under the name asked for', async () => {
    const key = `${ada.user.id}/page.html`;
    await files.upload(key, '<script>alert(1)</script>', { contentType: 'text/html' });
    const { data } = await files.createSignedUrl(key, 60);
    const { headers } = await fetch(
      `${data!.signedUrl}&download=${encodeURIComponent("Ada's\n.html")}`,
    );
    expect(headers.get('content-security-policy')).toMatch(/^sandbox;/);
    expect(headers.get('x-content-type-options')).toBe('nosniff');
    expect(headers.get('content-disposition')).toBe("attachment; filename*=UTF-8''Ada%27s%0A.html");
  });

  test('the files that maintain() names are removed from the disk', async () => {
    const objects = () => fs.readdirSync(path.join(server.dataDir, 'objects')).length;
    const before = objects();
    for (let n = 0; n < 25; n++) await files.upload(`${ada.user.id}/old/${n}`, 'x');
    await server.sql(
      `insert into private.unwanted select bucket_id, name from storage.objects where name like '%/old/%'`,
    );
    // One file a call and one round a second: in time only if `more` is obeyed.
    await expect.poll(objects).toBe(before);
  });
});

test('the log is JSON and holds no secrets', async () => {
  const password = 'never-in-a-log';
  await server.sql(`alter table auth.identities add constraint broken check (false) not valid`);
  const failed = await server.client().auth.signUp({ email: newEmail(), password });
  await server.sql('alter table auth.identities drop constraint broken');
  await ada.from('notes').select().eq('body', password).eq('absent', 1);
  expect(failed.error?.status).toBe(503);

  await expect.poll(server.output).toMatch(/"path":"\/rest\/v1\/notes","status":400/);
  const lines = server
    .output()
    .trim()
    .split('\n')
    .filter((line) => !line.startsWith('Tallywall'));
  expect(lines.map((line) => JSON.parse(line).level)).toContain('error');
  const secrets = JSON.parse(fs.readFileSync(path.join(server.dataDir, 'secrets.json'), 'utf8'));
  for (const secret of [password, ada.token, 'token=', '$2b$', ...Object.values(secrets)]) {
    expect(server.output()).not.toContain(secret);
  }
});
