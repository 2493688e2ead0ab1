import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { dataFolder, ensureSecrets } from '../../src/server/data-folder.ts';
import { openFileLink } from '../../src/server/file-links.ts';
import { linkBackend } from '../../supabase/functions/file/link-backend.ts';
import { clientsFor } from '../support/clients.ts';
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

describe('a link', () => {
  const share = (file: { id: string }, by = team.owner, hours?: number) =>
    call(by, 'create_file_link', { file: file.id, hours });
  const open = ({ token }, accept = '*/*') =>
    fetch(`${server.url}/functions/v1/file/${token}`, { headers: { accept } });

  test('downloads its file under its present name, and ends with it though a copy lives', async () => {
    const { workspace, owner } = team;
    const file = await upload('plan.txt');
    await call(owner, 'copy_file', { file: file.id, name: 'spare.txt' });
    const copy = (await owner.from('files').select('id').eq('name', 'spare.txt').single()).data!;
    const [link, copyLink] = [await share(file), await share(copy)];
    await call(owner, 'rename_file', { file: file.id, name: '計画 & co.txt' });

    const response = await open(link);
    expect(await response.text()).toBe('hello');
    expect(decodeURIComponent(response.headers.get('content-disposition')!)).toBe(
      "attachment; filename*=UTF-8''計画 & co.txt",
    );
    await call(owner, 'delete_files', { workspace, ids: [file.id] });
    expect([(await open(link)).status, (await open(copyLink)).status]).toEqual([404, 200]);
  });

  test('expires, and is revoked by its maker or an editor', async () => {
    const [file, viewer] = [await upload('a.txt'), await team.invite('Val', 'viewer')];
    const links = [await share(file, viewer), await share(file, viewer), await share(file)];
    const revoke = (by: SignedIn, { id }) => call(by, 'revoke_file_link', { link: id });
    expect((await viewer.from('file_links').select()).data).toHaveLength(2);
    await expect(revoke(viewer, links[2])).rejects.toThrow('Viewers');
    await expect(share(file, viewer, 721)).rejects.toThrow('an hour to 30 days');

    await revoke(viewer, links[0]);
    await revoke(team.owner, links[1]);
    await server.sql('update private.file_links set expires_at = now() where id = $1', [
      links[2].id,
    ]);
    for (const link of links) expect((await open(link)).status).toBe(404);
  });

  test('that is dead tells a person so on a page, as does one that Storage signed', async () => {
    const signed = await bucket(team.owner).createSignedUrl((await upload('a')).storage_key, 60);
    const asPerson = { headers: { accept: 'text/html' } };
    expect(await (await fetch(signed.data!.signedUrl, asPerson)).text()).toBe('hello');
    for (const dead of [
      await open({ token: 'cut-short' }, 'text/html'),
      await fetch(signed.data!.signedUrl.slice(0, -5), asPerson),
    ]) {
      expect(dead.headers.get('content-type')).toContain('text/html');
      expect(await dead.text()).toContain('The link has expired or was revoked');
    }
  });

  test('is served the same by the Edge Function', async () => {
    const { token } = await share(await upload('a.txt'));
    const { secretKey } = await ensureSecrets(dataFolder(server.dataDir));
    const backend = linkBackend(clientsFor(server.url, secretKey).client());
    const ask = (end: string) => openFileLink(new Request(`http://edge/file/${end}`), backend);
    expect(await (await fetch((await ask(token)).headers.get('location')!)).text()).toBe('hello');
    expect((await ask('absent')).status).toBe(404);
  });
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
