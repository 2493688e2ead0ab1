import { afterAll, beforeAll, expect, test } from 'vitest';
import { startServer, type SignedIn, type TestServer } from '../support/server.ts';
import { call, foundTeam, type Team } from '../support/team.ts';

let server: TestServer;
let team: Team;

beforeAll(async () => {
  server = await startServer();
  team = await foundTeam(server);
});
afterAll(() => server.stop());

const bucket = (person: SignedIn) => person.storage.from('files');

function put(person: SignedIn, key: string, contentType = 'application/octet-stream') {
  return bucket(person).upload(key, new TextEncoder().encode('hello'), { contentType });
}

function begin(name: string, more = {}): Promise<{ id: string; storage_key: string }> {
  const args = { workspace: team.workspace, name, size: 5, type: 'text/plain', ...more };
  return call(team.owner, 'begin_upload', args);
}

async function upload(name: string, more = {}) {
  const file = await begin(name, more);
  expect((await put(team.owner, file.storage_key)).error).toBeNull();
  await call(team.owner, 'finish_upload', { file: file.id });
  return file;
}

async function listed(id: string) {
  return (await team.owner.from('files').select().eq('id', id)).data![0];
}

async function orphans() {
  const [row] = await server.sql<{ report }>('select public.maintain() as report');
  return row!.report.files.map(({ name }) => name);
}

test('a file is listed only once its bytes have arrived', async () => {
  const file = await begin('報告 #1.txt', { folder: '/ Reports // 2026 ' });
  expect(await listed(file.id)).toBeUndefined();
  await expect(call(team.owner, 'finish_upload', { file: file.id })).rejects.toThrow(
    'has not finished uploading',
  );

  await put(team.owner, file.storage_key);
  await call(team.owner, 'finish_upload', { file: file.id });
  expect(await listed(file.id)).toMatchObject({
    name: '報告 #1.txt',
    folder: 'Reports/2026',
    uploader_name: 'Ada',
  });
});

test('members read an object, and only its uploader writes it', async () => {
  const [viewer, editor] = [await team.invite('Vic', 'viewer'), await team.invite('Eve')];
  const outsider = await server.signUp();
  const { storage_key: key, id } = await upload('a.txt');

  expect(await (await bucket(viewer).download(key)).data?.text()).toBe('hello');
  expect((await bucket(outsider).download(key)).error).not.toBeNull();
  expect((await bucket(outsider).createSignedUrl(key, 60)).error).not.toBeNull();
  expect((await put(editor, (await begin('b.txt')).storage_key)).error).not.toBeNull();
  expect((await put(team.owner, `${team.workspace}/unreserved`)).error).not.toBeNull();
  await expect(call(viewer, 'rename_file', { file: id, name: 'b' })).rejects.toThrow('Viewers');
  await expect(call(outsider, 'copy_file', { file: id, name: 'b' })).rejects.toThrow('no access');
});

test('Storage takes no page, and no file past the limit is begun', async () => {
  const file = await begin('page.html');
  expect((await put(team.owner, file.storage_key, 'text/html')).error).not.toBeNull();
  await expect(begin('huge.bin', { size: 251 * 2 ** 20 })).rejects.toThrow('250 MB');
});

test('an object is given up with the last file that names it', async () => {
  const { workspace, owner } = team;
  const file = await upload('original.txt');
  await call(owner, 'copy_file', { file: file.id, name: 'copy.txt' });
  const copy = (await owner.from('files').select('id').eq('name', 'copy.txt').single()).data!;

  await call(owner, 'move_files', { workspace, folders: { [copy.id]: 'Old' } });
  await call(owner, 'delete_files', { workspace, ids: [file.id] });
  expect(await listed(copy.id)).toMatchObject({ folder: 'Old', storage_key: file.storage_key });
  expect(await orphans()).not.toContain(file.storage_key);

  await call(owner, 'delete_files', { workspace, ids: [copy.id] });
  expect(await orphans()).toContain(file.storage_key);
});

test('abandoned uploads and the files of a deleted workspace are given up', async () => {
  const abandoned = await begin('half.txt');
  await put(team.owner, abandoned.storage_key);
  expect(await orphans()).not.toContain(abandoned.storage_key);
  await server.sql(`update private.files set created_at = now() - interval '25 hours' where true`);
  expect(await orphans()).toContain(abandoned.storage_key);

  const { id: workspace } = await call(team.owner, 'create_workspace', { name: 'Short-lived' });
  const file = await upload('gone.txt', { workspace });
  await call(team.owner, 'delete_workspace', { workspace });
  expect(await orphans()).toContain(file.storage_key);
});
