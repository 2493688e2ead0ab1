import { randomBytes, randomUUID } from 'node:crypto';
import { Upload, type UploadOptions } from 'tus-js-client';
import { describe, expect, test } from 'vitest';
import { contractBackend } from './backend.ts';

const backend = await contractBackend();
const [ada, grace] = [await backend.signUp(), await backend.signUp()];
const CHUNK = 6 * 1024 * 1024;
const newKey = () => `${ada.user.id}/${randomUUID()}`;
const files = ada.storage.from('files');

async function contentOf(key: string) {
  return Buffer.from(await (await files.download(key)).data!.arrayBuffer());
}

describe('objects', () => {
  test('are stored, replaced only on request, and removed', async () => {
    const key = `${newKey()} (1) a+b.csv`;
    expect((await files.upload(key, 'one')).error).toBeNull();
    expect((await files.upload(key, 'two')).error).toMatchObject({ statusCode: '409' });
    await files.upload(key, new Blob(['three']), { upsert: true });
    expect(String(await contentOf(key))).toBe('three');
    expect((await files.remove([key])).data).toHaveLength(1);
    expect((await files.download(key)).data).toBeNull();
  });

  test('are kept from others', async () => {
    const [key, theirs] = [newKey(), grace.storage.from('files')];
    await files.upload(key, 'private');
    expect((await theirs.download(key)).data).toBeNull();
    expect((await theirs.createSignedUrl(key, 60)).data).toBeNull();
    expect((await theirs.list(ada.user.id)).data).toEqual([]);
    expect((await theirs.remove([key])).data).toEqual([]);
    expect((await theirs.upload(newKey(), 'x')).error).toMatchObject({ statusCode: '403' });
    expect((await fetch(files.getPublicUrl(key).data.publicUrl)).ok).toBe(false);
  });

  test.each(['é.csv', 'a[1].csv'])('cannot be named %s', async (name) => {
    expect((await files.upload(`${ada.user.id}/${name}`, 'x')).error?.message).toMatch(
      /Invalid key/,
    );
  });

  test("obey their bucket's size and types, wildcards included", async () => {
    const put = (size: number, type: string) =>
      ada.storage.from('pictures').upload(newKey(), new Blob([Buffer.alloc(size)], { type }));
    expect((await put(1000, 'image/png')).error).toBeNull();
    expect((await put(1001, 'image/png')).error).toMatchObject({ statusCode: '413' });
    expect((await put(10, 'text/html')).error).toMatchObject({ statusCode: '415' });
  });

  test('are listed a folder at a time', async () => {
    const folder = newKey();
    for (const name of ['b', 'a/1', 'a/2']) await files.upload(`${folder}/${name}`, 'x');
    expect((await files.list(folder)).data).toMatchObject([
      { name: 'a', id: null },
      { name: 'b', metadata: { size: 1 } },
    ]);
  });

  test('open by signed link, until it expires', async () => {
    const key = newKey();
    await files.upload(key, 'signed');
    const { data: several } = await files.createSignedUrls([key, newKey()], 60);
    expect(await (await fetch(several![0].signedUrl!)).text()).toBe('signed');
    expect(several![1].error).toMatch(/does not exist/);

    const { data: brief } = await files.createSignedUrl(key, 1);
    await expect.poll(async () => (await fetch(brief!.signedUrl)).status).toBe(400);
  });
});

describe('a resumable upload', () => {
  const endpoint = `${backend.url}/storage/v1/upload/resumable`;
  const as = (token: string) => ({ authorization: `Bearer ${token}`, apikey: backend.key });

  /** Resolves to `done`, or to the status of the refusal. */
  function upload(content: Buffer, metadata: object, options: UploadOptions = {}) {
    return new Promise((resolve) => {
      new Upload(content, {
        endpoint,
        chunkSize: CHUNK,
        retryDelays: [],
        headers: as(ada.token),
        metadata: { bucketName: 'files', contentType: 'text/csv', ...metadata },
        onSuccess: () => resolve('done'),
        onError: (error) =>
          resolve('originalResponse' in error ? error.originalResponse?.getStatus() : error),
        ...options,
      }).start();
    });
  }

  function sendFirstChunk(content: Buffer, objectName: string) {
    return new Promise<string>((resolve, reject) => {
      const started = new Upload(content, {
        endpoint,
        chunkSize: CHUNK,
        headers: as(ada.token),
        metadata: { bucketName: 'files', objectName },
        onError: reject,
        onChunkComplete: () => void started.abort().then(() => resolve(started.url!)),
      });
      started.start();
    });
  }

  test.each([0, 10, CHUNK + 1000])('of %i bytes becomes an object', async (size) => {
    const [content, objectName] = [randomBytes(size), newKey()];
    expect(await upload(content, { objectName }, { uploadDataDuringCreation: size > 0 })).toBe(
      'done',
    );
    expect((await contentOf(objectName)).equals(content)).toBe(true);
    expect((await files.download(objectName)).data?.type).toMatch('text/csv');
  });

  test('goes on where it stopped, for its owner alone', async () => {
    const [content, key] = [randomBytes(CHUNK + 1000), newKey()];
    const uploadUrl = await sendFirstChunk(content, key);
    expect((await files.download(key)).data).toBeNull();
    expect(await upload(content, {}, { uploadUrl, endpoint: null, headers: as(grace.token) })).toBe(
      403,
    );

    const sent: number[] = [];
    expect(
      await upload(content, {}, { uploadUrl, onChunkComplete: (size) => sent.push(size) }),
    ).toBe('done');
    expect(sent).toEqual([1000]);
    expect((await contentOf(key)).equals(content)).toBe(true);
  });

  test('is refused at its start if Storage would refuse it', async () => {
    const [content, taken] = [Buffer.alloc(2000), newKey()];
    await files.upload(taken, 'x');
    const sentNothing = { onProgress: () => expect.unreachable() };
    const attempt = (metadata: object, options = {}) =>
      upload(content, { objectName: newKey(), ...metadata }, { ...sentNothing, ...options });
    expect(await attempt({}, { headers: as(grace.token) })).toBe(403);
    expect(await attempt({ objectName: taken })).toBe(409);
    expect(await attempt({ objectName: `${ada.user.id}/é` })).toBe(400);
    expect(await attempt({ bucketName: 'absent' })).toBe(404);
    expect(await attempt({ bucketName: 'pictures', contentType: 'image/png' })).toBe(413);
  });

  test('is answered 400 for a token that is not taken, and goes on with a good one', async () => {
    const [content, key] = [randomBytes(CHUNK + 1000), newKey()];
    const uploadUrl = await sendFirstChunk(content, key);
    const headers = as(`${ada.token.slice(0, -4)}AAAA`);
    expect(await upload(content, { objectName: newKey() }, { headers })).toBe(400);
    expect(await upload(content, {}, { uploadUrl, endpoint: null, headers })).toBe(400);
    const download = await fetch(`${backend.url}/storage/v1/object/files/${key}`, { headers });
    expect([download.status, (await download.json()).statusCode]).toEqual([400, '403']);
    expect(await upload(content, {}, { uploadUrl, endpoint: null })).toBe('done');
  });

  test('replaces an object on request', async () => {
    const objectName = newKey();
    await files.upload(objectName, 'old');
    const headers = { ...as(ada.token), 'x-upsert': 'true' };
    expect(await upload(Buffer.from('new'), { objectName }, { headers })).toBe('done');
    expect(String(await contentOf(objectName))).toBe('new');
  });

  test('is checked again at its end', async () => {
    const [content, key] = [randomBytes(CHUNK + 1), newKey()];
    const uploadUrl = await sendFirstChunk(content, key);
    await files.upload(key, 'first');
    expect(await upload(content, {}, { uploadUrl })).toBe(409);
    expect(String(await contentOf(key))).toBe('first');
  });

  test('comes in chunks of at most 6 MiB', async () => {
    expect(
      await upload(Buffer.alloc(2 * CHUNK), { objectName: newKey() }, { chunkSize: Infinity }),
    ).toBe(413);
  });
});
