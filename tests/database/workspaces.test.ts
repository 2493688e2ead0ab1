import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import type { WayIn } from '../../src/model/workspace.ts';
import { startServer, type SignedIn, type TestServer } from '../support/server.ts';
import { call } from '../support/team.ts';

let server: TestServer;
let owner: SignedIn, editor: SignedIn, viewer: SignedIn, outsider: SignedIn;
let workspace: string;

beforeAll(async () => {
  server = await startServer();
  owner = await server.signUp(undefined, { name: 'Ada' });
  editor = await server.signUp(undefined, { name: 'Grace' });
  viewer = await server.signUp(undefined, { name: 'Linus' });
  outsider = await server.signUp(undefined, { name: 'Edsger' });
});
afterAll(() => server.stop());

beforeEach(async () => {
  ({ id: workspace } = await call(owner, 'create_workspace', { name: 'Harbour' }));
  await accept(viewer, await invite({ role: 'viewer' }));
  await accept(editor, await invite({ role: 'editor' }));
});

type Link = { id: string; token: string };
const invite = (options = {}, by = owner): Promise<Link> =>
  call(by, 'create_invitation', { workspace, ...options });
const accept = (person: SignedIn, { token }: Pick<Link, 'token'>) =>
  call(person, 'accept_invitation', { token });
const visible = async (person: SignedIn, view: string) =>
  (await person.from(view).select().eq('workspace_id', workspace).throwOnError()).data;

async function roles() {
  const members = await server.sql(
    'select name, role from public.members where workspace_id = $1',
    [workspace],
  );
  return Object.fromEntries(members.map(({ name, role }) => [name, role]));
}

async function onMember(by: SignedIn, name: string, whom: SignedIn, args = {}) {
  const [{ id }] = await server.sql(
    'select id from public.members where workspace_id = $1 and user_id = $2',
    [workspace, whom.user.id],
  );
  return call(by, name, { member: id, ...args });
}

describe('a workspace', () => {
  const update = (person: SignedIn, patch: object) =>
    call(person, 'update_workspace', { workspace, ...patch });

  test('changes only the settings that an owner gives', async () => {
    await update(owner, { time_zone: 'Europe/Berlin' });
    await update(owner, { week_start: 7 });
    await expect(update(editor, { name: 'Mine' })).rejects.toThrow('Only an owner');
    await expect(update(outsider, { name: 'Mine' })).rejects.toThrow('no access');
    const { data } = await viewer.from('workspaces').select().eq('id', workspace).single();
    expect(data).toMatchObject({ name: 'Harbour', time_zone: 'Europe/Berlin', week_start: 7 });
  });

  test.each([
    [{ name: '  ' }, 'needs a name'],
    [{ name: 'x'.repeat(201) }, 'longer than 200'],
    [{ time_zone: 'Mars/Olympus' }, 'is not a time zone'],
    [{ week_start: 0 }, 'from 1 (Monday) to 7'],
  ])('refuses bad settings (%#)', async (patch, message) => {
    await expect(update(owner, patch)).rejects.toThrow(message);
  });

  test.each(['Asia/Calcutta', 'Asia/Kolkata', 'Europe/Kiev', 'America/Buenos_Aires'])(
    'accepts %s, as browsers name it',
    async (time_zone) => {
      await expect(update(owner, { time_zone })).resolves.toHaveProperty('seq');
    },
  );

  test('is refused on one line of bounded length, whatever was typed', async () => {
    await expect(update(owner, { time_zone: 'Mars\r\nOlympus' })).rejects.toThrow(
      '"Mars Olympus" is not a time zone',
    );
    await expect(update(owner, { time_zone: '火'.repeat(5000) })).rejects.toThrow(
      /^"火{399}…火{200,299}" is not a time zone/u,
    );
  });

  test('is deleted, with all that it holds, only by an owner', async () => {
    await call(editor, 'create_dataset', {
      workspace,
      name: 'Sales',
      columns: [{ name: 'Amount', type: 'number' }],
    });
    await expect(call(editor, 'delete_workspace', { workspace })).rejects.toThrow('Only an owner');
    const deletion = { workspace, mutation: crypto.randomUUID() };
    await call(owner, 'delete_workspace', deletion);
    await call(owner, 'delete_workspace', deletion);
    expect(await roles()).toEqual({});
    expect(
      await server.sql('select id from private.datasets where workspace_id = $1', [workspace]),
    ).toEqual([]);
  });
});

describe('members', () => {
  test('see each other, and nobody else sees them', async () => {
    expect(await visible(viewer, 'members')).toHaveLength(3);
    expect(await visible(outsider, 'members')).toEqual([]);
  });

  test('are managed only by owners', async () => {
    await expect(onMember(editor, 'set_member_role', editor, { role: 'owner' })).rejects.toThrow(
      'Only an owner',
    );
    await expect(onMember(editor, 'hand_over_workspace', editor)).rejects.toThrow('Only an owner');
    await expect(onMember(editor, 'remove_member', viewer)).rejects.toThrow('Only an owner');
    await expect(onMember(outsider, 'remove_member', viewer)).rejects.toThrow('no access');
    await expect(onMember(owner, 'set_member_role', viewer, { role: 'king' })).rejects.toThrow(
      'must be owner, editor or viewer',
    );

    await onMember(owner, 'set_member_role', viewer, { role: 'editor' });
    await onMember(owner, 'remove_member', editor);
    expect(await roles()).toEqual({ Ada: 'owner', Linus: 'editor' });
    expect(await visible(editor, 'members')).toEqual([]);
  });

  test('may leave, except the last owner, who hands over first', async () => {
    await onMember(viewer, 'remove_member', viewer);
    await expect(onMember(owner, 'remove_member', owner)).rejects.toThrow('needs an owner');
    await expect(onMember(owner, 'set_member_role', owner, { role: 'editor' })).rejects.toThrow(
      'needs an owner',
    );
    await onMember(owner, 'hand_over_workspace', editor);
    expect(await roles()).toEqual({ Ada: 'editor', Grace: 'owner' });
  });

  test('keep one owner when two step down at once', async () => {
    await onMember(owner, 'set_member_role', editor, { role: 'owner' });
    await Promise.allSettled([owner, editor].map((it) => onMember(it, 'remove_member', it)));
    expect(Object.values<string>(await roles()).toSorted()).toEqual(['owner', 'viewer']);
  });

  test("inherit a deleted owner's workspace by rank", async () => {
    const founder = await server.signUp();
    await accept(founder, await invite());
    await onMember(owner, 'set_member_role', founder, { role: 'owner' });
    await onMember(owner, 'remove_member', owner);
    await server.sql('delete from auth.users where id = $1', [founder.user.id]);
    expect(await roles()).toEqual({ Grace: 'owner', Linus: 'viewer' });
  });
});

describe('an invitation', () => {
  test('describes itself to anyone with the link, and admits accounts at its role', async () => {
    const link = await invite({ role: 'viewer' });
    const { data } = await server.client().rpc('read_invitation', { token: link.token });
    expect(data).toEqual({ workspace_name: 'Harbour', inviter_name: 'Ada', role: 'viewer' });

    await expect(accept(await server.signInAnonymously(), link)).rejects.toThrow(
      'Create an account',
    );
    await accept(outsider, link);
    await accept(editor, link);
    expect(await roles()).toEqual({
      Ada: 'owner',
      Grace: 'editor',
      Linus: 'viewer',
      Edsger: 'viewer',
    });
  });

  test('is made, seen and revoked only by owners', async () => {
    const { id } = await invite();
    await expect(invite({}, editor)).rejects.toThrow('Only an owner');
    await expect(call(editor, 'revoke_invitation', { invitation: id })).rejects.toThrow(
      'Only an owner',
    );
    expect(await visible(editor, 'invitations')).toEqual([]);
    expect(await visible(owner, 'invitations')).toHaveLength(3);
  });

  test('never makes an owner or lasts for ever', async () => {
    await expect(invite({ role: 'owner' })).rejects.toThrow('editors or viewers');
    await expect(invite({ days: 91 })).rejects.toThrow('1 to 90 days');
  });

  test('says why it is dead', async () => {
    const [revoked, expired] = [await invite(), await invite()];
    await call(owner, 'revoke_invitation', { invitation: revoked.id });
    await server.sql('update private.invitations set expires_at = now() where id = $1', [
      expired.id,
    ]);
    await expect(accept(outsider, revoked)).rejects.toThrow('was revoked');
    await expect(accept(outsider, expired)).rejects.toThrow('has expired');
    await expect(accept(outsider, { token: 'cut-short' })).rejects.toThrow('not valid');
    expect(await visible(owner, 'invitations')).toHaveLength(2);
  });

  test('dies when the owner who made it is removed', async () => {
    await onMember(owner, 'set_member_role', editor, { role: 'owner' });
    const link = await invite({}, editor);
    await onMember(owner, 'remove_member', editor);
    await expect(accept(editor, link)).rejects.toThrow('was revoked');
  });
});

describe('someone who is out', () => {
  test.each([
    ['was removed', () => owner],
    ['left', () => editor],
  ])('and %s needs a new link, while others do not', async (_how, remover) => {
    const old = await invite();
    await onMember(remover(), 'remove_member', editor);
    await expect(accept(editor, old)).rejects.toThrow('made before you left or were removed');
    await accept(outsider, old);

    const fresh = await invite({ role: 'viewer' });
    await accept(editor, fresh);
    await accept(editor, old);
    expect(await roles()).toMatchObject({ Grace: 'viewer', Edsger: 'editor' });
    await onMember(owner, 'remove_member', editor);
    await expect(accept(editor, fresh)).rejects.toThrow('made before');
  });

  test('is known again after their account is deleted, and their links die with it', async () => {
    const [link, person] = [await invite(), await server.signUp()];
    await accept(person, link);
    await onMember(owner, 'set_member_role', person, { role: 'owner' });
    const theirs = await invite({}, person);
    await server.sql('delete from auth.users where id = $1', [person.user.id]);
    await expect(accept(await server.signUp(person.email), link)).rejects.toThrow('made before');
    await expect(accept(outsider, theirs)).rejects.toThrow('was revoked');
  });

  test('loses the keys, screens and links that the owner chose, and no others', async () => {
    const dataset = await call(owner, 'create_dataset', { workspace, name: 'Sales' });
    const newKey = (by: SignedIn, label: string) => call(by, 'create_feed_key', { dataset, label });
    const [till, kept] = [await newKey(editor, 'Till'), await newKey(editor, 'Web')];
    await newKey(owner, 'Ada’s');
    await newKey(owner, 'Old');
    await server.sql(`update private.feed_keys set created_by = null where label = 'Old'`);

    const tv = await server.signInAnonymously();
    const checkIn = () => call(tv, 'check_in_screen', { secret: 'a'.repeat(32) });
    await call(editor, 'pair_screen', { workspace, name: 'Home', code: (await checkIn()).code });
    const file = await call(owner, 'begin_upload', { workspace, name: 'a.png', size: 1, type: '' });
    await owner.storage.from('files').upload(file.storage_key, 'a', { contentType: 'image/png' });
    await call(owner, 'finish_upload', { file: file.id });
    await call(editor, 'create_file_link', { file: file.id });
    await call(server.withSecretKey(), 'claim_work', { runner: workspace });
    const { id: board } = await call(owner, 'create_board', { workspace, name: 'Weekly' });
    const shares = [
      await call(editor, 'create_share', { board, name: 'For the bank' }),
      await call(owner, 'create_share', { board }),
    ];
    const revoked = await call(editor, 'create_share', { board });
    await call(editor, 'revoke_share', { share: revoked.id });

    const ways: WayIn[] = await onMember(owner, 'read_ways_in', editor);
    expect(ways.map(({ kind, name, is_theirs }) => [kind, name, is_theirs])).toEqual([
      ['feed_key', 'Till, for Sales', true],
      ['feed_key', 'Web, for Sales', true],
      ['feed_key', 'Old, for Sales', false],
      ['file_link', 'a.png', true],
      ['invitation', 'For viewers', false],
      ['invitation', 'For editors', false],
      ['screen', 'Home', true],
      ['share', 'For the bank', true],
    ]);
    const revoke = [0, 3, 5, 6, 7].map((place) => ways[place].id);
    await onMember(owner, 'remove_member', editor, { revoke });

    const statusOf = async (key: string) =>
      (await server.client().rpc('describe_feed', { key })).status;
    expect([await statusOf(till), await statusOf(kept)]).toEqual([401, 200]);
    expect(await checkIn()).toHaveProperty('code');
    expect((await owner.from('file_links').select()).data).toEqual([]);
    expect((await owner.from('shares').select('id')).data).toEqual([{ id: shares[1].id }]);
    expect(await visible(owner, 'invitations')).toMatchObject([{ role: 'viewer' }]);
  });

  test('cannot revoke an invitation on their way', async () => {
    const { id } = await invite();
    await expect(onMember(viewer, 'remove_member', viewer, { revoke: [id] })).rejects.toThrow(
      'Only an owner',
    );
  });
});
