import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { printedMail } from '../support/mail.ts';
import { PASSWORD, startServer, type SignedIn, type TestServer } from '../support/server.ts';
import { call } from '../support/team.ts';

// These tests follow one installation through its life, in order.
let server: TestServer;
let ada: SignedIn;
let early: SignedIn;

beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

const isNew = async () => (await server.client().rpc('is_new_installation')).data;
const workspacesOf = async (person: SignedIn) =>
  (await person.from('workspaces').select('name, time_zone').order('created_at')).data;
const printedCode = (email: string, place = 0) =>
  vi.waitUntil(() => printedMail(server.output(), email)[place]?.code, { timeout: 30_000 });
const deleteAccount = ({ user }: SignedIn) =>
  server.sql('delete from auth.users where id = $1', [user.id]);

test('neither a screen nor a stranger claims an installation that names its first owner', async () => {
  await server.signInAnonymously();
  expect(await isNew()).toBe(true);

  await server.sql("update private.settings set first_owner_email = 'Ada@Example.com'");
  early = await server.signUp('early@example.com');
  expect(await workspacesOf(early)).toEqual([]);
  expect(await isNew()).toBe(true);

  const [email, { auth }] = ['ada@example.com', server.client()];
  await auth.signInWithOtp({ email, options: { data: { time_zone: 'Asia/Tokyo' } } });
  expect(await isNew(), 'the address is not confirmed yet').toBe(true);

  await auth.verifyOtp({ email, token: await printedCode(email), type: 'email' });
  await auth.updateUser({ password: PASSWORD });
  ada = await server.signIn(email);
  expect(await workspacesOf(ada)).toEqual([{ name: 'My workspace', time_zone: 'Asia/Tokyo' }]);
  expect(await call(ada, 'read_account')).toMatchObject({ is_administrator: true });
  expect(await isNew()).toBe(false);
});

test("a member's name follows the account, and falls back on the address", async () => {
  const name = async () => (await ada.from('members').select('name').single()).data?.name;
  expect(await name()).toBe('ada');
  await ada.auth.updateUser({ data: { name: '  Ada Lovelace ' } });
  expect(await name()).toBe('Ada Lovelace');
  await ada.auth.updateUser({ data: { name: 'x'.repeat(500) } });
  expect(await name()).toHaveLength(100);
});

test('what was mailed to an account can be ended from SQL, as Supabase needs', async () => {
  const [{ email }, { auth }] = [early, server.client()];
  await auth.resetPasswordForEmail(email);
  await call(early, 'expire_mailed_links');
  const verify = async (place: number) =>
    (await auth.verifyOtp({ email, token: await printedCode(email, place), type: 'recovery' }))
      .error;
  expect((await verify(0))?.code).toBe('otp_expired');

  await auth.resetPasswordForEmail(email);
  await call(ada, 'expire_mailed_links');
  expect(await verify(1)).toBeNull();
});

test('later accounts create workspaces only once the administrator allows it', async () => {
  const lab = { name: 'Lab', time_zone: 'Nowhere/Land', mutation: crypto.randomUUID() };
  await expect(call(early, 'create_workspace', lab)).rejects.toThrow('Only the administrator');
  await expect(call(early, 'allow_workspace_creation', { allowed: true })).rejects.toThrow(
    'Only the administrator',
  );

  await call(ada, 'allow_workspace_creation', { allowed: true });
  const created = await call(early, 'create_workspace', lab);
  expect(await call(early, 'create_workspace', lab)).toEqual(created);
  expect(await workspacesOf(early)).toEqual([{ name: 'Lab', time_zone: 'UTC' }]);
  expect(await workspacesOf(ada)).toHaveLength(1);

  const screen = await server.signInAnonymously();
  await expect(call(screen, 'create_workspace', { name: 'Wall' })).rejects.toThrow(
    'Only the administrator',
  );
});

test("a workspace's only member is not deleted while it holds anything", async () => {
  const workspace = (await ada.from('workspaces').select('id').single()).data!.id;
  const dataset = await call(ada, 'create_dataset', { workspace, name: 'Sales' });
  expect(await server.cli(['users', 'delete', ada.email, '--yes'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('ada@example.com is the only member of "My workspace".'),
  });
  await call(ada, 'delete_dataset', { dataset });
});

test('a deleted administrator is succeeded by an owner, or else by the next account', async () => {
  await deleteAccount(ada);
  expect(await call(early, 'read_account')).toMatchObject({ is_administrator: true });

  await deleteAccount(early);
  expect(await isNew()).toBe(true);
  expect(await server.sql('select from private.workspaces')).toEqual([]);
  expect(await workspacesOf(await server.signUp('ada@example.com'))).toHaveLength(1);
});
