import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { request } from '../helpers.ts';
import { contractBackend } from './backend.ts';

const backend = await contractBackend();
const ada = await backend.signUp(undefined, { name: 'Ada' });
const visitor = backend.client();

describe('functions', () => {
  test('take arrays, numbers and defaults', async () => {
    const ids = [randomUUID(), randomUUID()];
    const { data } = await ada.rpc('echo', { ids, big: 2 ** 53 - 1 });
    expect(data).toEqual({ words: 'unsaid', ids, big: '9007199254740991', doc: null, kind: null });
    expect((await ada.rpc('echo', { ids: [], words: null })).data).toMatchObject({
      ids: [],
      words: null,
    });
  });

  test.each([
    [{ a: [1, null, '"}'] }, 'object'],
    [[1, { b: 2 }], 'array'],
    [[], 'array'],
    ['{"text": true}', 'string'],
    [false, 'boolean'],
  ])('take %j as jsonb', async (doc, kind) => {
    expect((await ada.rpc('echo', { doc })).data).toMatchObject({ doc, kind });
  });

  test('keep every digit of a bigint', async () => {
    const response = await request(backend, '/rest/v1/rpc/echo', {
      body: '{"big": 9007199254740993}',
    });
    expect((await response.json()).big).toBe('9007199254740993');
  });

  test('return text, a uuid, null and nothing', async () => {
    const id = randomUUID();
    expect((await ada.rpc('same_text', { words: '[1]' })).data).toBe('[1]');
    expect((await ada.rpc('same_id', { id })).data).toBe(id);
    expect(await ada.rpc('same_id', { id: null })).toMatchObject({ status: 200, data: null });
    expect(await ada.rpc('spin', { seconds: 0 })).toMatchObject({ status: 204, error: null });
  });

  test('carry 12 MB of text there and back', async () => {
    const words = `${'x'.repeat(90)}"é\\ 🙂\n`.repeat(120_000);
    expect((await ada.rpc('same_text', { words })).data === words).toBe(true);
  });

  test.each([
    ['PT402', 402],
    ['PT409', 409],
    ['PT429', 429],
    ['P0001', 400],
    ['23505', 409],
    ['23514', 400],
    ['42501', 403],
  ])('that raise %s answer %i with message, detail and hint', async (code, status) => {
    const error = { code, message: 'Refused', details: 'The detail', hint: 'The hint' };
    expect(await ada.rpc('refuse', { code })).toMatchObject({ status, error });
  });

  test('that return rows can be filtered, and can raise', async () => {
    expect((await ada.rpc('numbers', { amount: 3 }).gt('n', 1)).data).toEqual([{ n: 2 }, { n: 3 }]);
    expect(await ada.rpc('numbers', { amount: -1 })).toMatchObject({
      status: 400,
      error: { code: 'P0001' },
    });
  });

  test('refuse a call that fits none of them', async () => {
    const notFound = { status: 404, error: { code: 'PGRST202' } };
    expect(await ada.rpc('absent')).toMatchObject(notFound);
    expect(await ada.rpc('same_id')).toMatchObject(notFound);
    expect(await ada.rpc('echo', { unknown: 1 })).toMatchObject(notFound);
    expect(await ada.rpc('same_id', { id: 'x' })).toMatchObject({
      status: 400,
      error: { code: '22P02' },
    });
    expect((await request(backend, '/rest/v1/rpc/echo', { body: '{"words":' })).status).toBe(400);
  });

  test('know their caller', async () => {
    expect((await ada.rpc('whoami')).data).toMatchObject({
      role: 'authenticated',
      id: ada.user.id,
      email: ada.email,
      claims: { is_anonymous: false, user_metadata: { name: 'Ada' } },
    });
    expect((await visitor.rpc('whoami')).data).toMatchObject({ role: 'anon', id: null });
  });
});

describe('views', () => {
  test('give each user their own rows, with JSON and times intact', async () => {
    const [grace, extra] = [await backend.signUp(), { list: [1, 'two'] }];
    await ada.rpc('add_note', { body: 'hers' });
    const { data: id } = await grace.rpc('add_note', { body: 'mine', extra });
    const created_at = expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:.]+\+00:00$/);
    expect((await grace.from('notes').select('id, extra, created_at')).data).toEqual([
      { id, extra, created_at },
    ]);
  });

  test('stop at 1,000 rows, as do functions', async () => {
    await ada.rpc('add_notes', { amount: 1200 });
    expect((await ada.from('notes').select('id')).data).toHaveLength(1000);
    expect((await ada.from('notes').select('id').limit(5000)).data).toHaveLength(1000);
    expect((await ada.rpc('numbers', { amount: 1200 })).data).toHaveLength(1000);
  });
});

test('a table is written to directly, as far as its grants allow', async () => {
  const word = randomUUID();
  const scraps = () => ada.from('scraps');
  expect((await scraps().insert([{ word }, { word: `${word}!` }])).status).toBe(201);
  expect((await scraps().delete().eq('word', `${word}!`)).status).toBe(204);
  expect((await scraps().delete().like('word', `${word}%`).select()).data).toEqual([{ word }]);
  expect(await ada.from('notes').delete().gt('id', 0)).toMatchObject({
    status: 403,
    error: { code: '42501' },
  });
});

test('a body may be sent in chunks', async () => {
  const response = await fetch(`${backend.url}/rest/v1/rpc/same_text`, {
    method: 'POST',
    headers: { apikey: backend.key, 'content-type': 'application/json' },
    body: new Blob(['{"words": "in pieces"}']).stream(),
    duplex: 'half',
  } as RequestInit);
  expect(await response.json()).toBe('in pieces');
});

describe('access', () => {
  test('is only what the migrations grant', async () => {
    const denied = { error: { code: '42501' } };
    expect(await ada.from('vault').select()).toMatchObject({ ...denied, status: 403 });
    expect(await ada.from('notes').update({ body: 'x' }).gt('id', 0)).toMatchObject(denied);
    expect(await visitor.from('notes').select()).toMatchObject({ ...denied, status: 401 });
    expect(await visitor.rpc('add_note', { body: 'x' })).toMatchObject({ ...denied, status: 401 });
  });

  test.each(['private', 'auth', 'storage'])('does not reach the schema %s', async (schema) => {
    const refused = { status: 406, error: { code: 'PGRST106' } };
    expect(await ada.schema(schema).from('notes').select()).toMatchObject(refused);
    expect(await ada.schema(schema).rpc('may_use', { writing: true })).toMatchObject(refused);
  });

  test('needs the key and a true token', async () => {
    const forged = { authorization: `Bearer ${ada.token.slice(0, -4)}AAAA` };
    for (const route of ['/rest/v1/notes', '/rest/v1/rpc/whoami']) {
      const body = route.includes('rpc') ? {} : undefined;
      expect((await request(backend, route, { body, headers: { apikey: 'wrong' } })).status).toBe(
        401,
      );
      expect((await request(backend, route, { body, headers: forged })).status).toBe(401);
    }
  });
});

test('an anonymous sign-in stays anonymous across a refresh', async () => {
  const screen = await backend.signInAnonymously();
  expect((await screen.auth.refreshSession()).data.user).toMatchObject({ is_anonymous: true });
  expect((await screen.rpc('whoami')).data).toMatchObject({
    role: 'authenticated',
    claims: { is_anonymous: true },
  });
});
