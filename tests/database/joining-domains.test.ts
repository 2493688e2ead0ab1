import { expect, onTestFinished, test } from 'vitest';
import { startServer } from '../support/server.ts';
import { call, foundTeam } from '../support/team.ts';

async function setUp() {
  const server = await startServer();
  onTestFinished(() => server.stop());
  const team = await foundTeam(server);
  const { owner, workspace } = team;

  /** Someone with a password account, and an identity as a provider would leave it. */
  async function vouched(
    email: string,
    { provider = 'custom:company', email_verified = true, age = '0', person = null } = {},
  ) {
    person ??= await server.signUp();
    await server.sql(
      `insert into auth.identities (id, user_id, provider, provider_id, identity_data, updated_at)
       values (gen_random_uuid(), $1, $2, gen_random_uuid(), $3, now() - $4::text::interval)`,
      [person.user.id, provider, { email, email_verified }, age],
    );
    return person;
  }
  async function roleOf(person) {
    await call(person, 'join_by_domain');
    const match = { user_id: person.user.id, workspace_id: workspace };
    return (await owner.from('members').select('role').match(match)).data[0]?.role;
  }
  async function remove(person) {
    const { data } = await owner.from('members').select('id').eq('user_id', person.user.id);
    await call(owner, 'remove_member', { member: data[0].id });
    await server.sql(`delete from auth.identities where user_id = $1 and provider <> 'email'`, [
      person.user.id,
    ]);
  }
  const open = (domains: string[], by = owner) =>
    call(by, 'set_joining_domains', { workspace, domains });
  return { ...team, server, vouched, roleOf, remove, open };
}

test('only a fresh address that the company verified in the very domain joins', async () => {
  const { server, owner, invite, vouched, roleOf, open } = await setUp();
  const early = await vouched('Early@ACME.example');
  expect(await roleOf(early)).toBeUndefined();
  await open([' @Acme.Example', '', 'acme.example']);
  const { data } = await owner.from('workspaces').select('joining_domains');
  expect(data).toEqual([{ joining_domains: ['acme.example'] }]);
  expect([await roleOf(early), await roleOf(early)]).toEqual(['viewer', 'viewer']);
  for (const provider of ['azure', 'keycloak', 'sso:1'])
    expect(await roleOf(await vouched(`${provider}@acme.example`, { provider }))).toBe('viewer');
  expect(await roleOf(await vouched('eve@acme.example', { person: await invite('Eve') }))).toBe(
    'editor',
  );

  const outsiders = [
    await server.signUp('password@acme.example'),
    await vouched('a@acme.example', { email_verified: false }),
    await vouched('b@acme.example', { provider: 'github' }),
    await vouched('c@acme.example', { age: '25 hours' }),
    await vouched('d@eu.acme.example'),
    await vouched('e@notacme.example'),
    await vouched('f@acme.example@other.example'),
  ];
  for (const person of outsiders) expect(await roleOf(person)).toBeUndefined();

  await open([]);
  expect([await roleOf(early), await roleOf(await vouched('g@acme.example'))]).toEqual([
    'viewer',
    undefined,
  ]);
});

test('someone who was removed stays out, under any account', async () => {
  const { invite, vouched, roleOf, remove, open } = await setUp();
  const invited = await vouched('ben@acme.example', { person: await invite('Ben') });
  await remove(invited);
  await open(['acme.example']);
  const joined = await vouched('cy@acme.example');
  expect(await roleOf(joined)).toBe('viewer');
  await remove(joined);

  expect(await roleOf(await vouched('renamed@acme.example', { person: joined }))).toBeUndefined();
  for (const email of ['ben@acme.example', 'cy@acme.example'])
    expect(await roleOf(await vouched(email))).toBeUndefined();
});

test('an owner adds only a domain, and only their own', async () => {
  const { owner, invite, vouched, open } = await setUp();
  for (const wrong of ['ada@acme.example', 'acme', '*.acme.example', 'https://acme.example'])
    await expect(open([wrong])).rejects.toThrow(`"${wrong}" is not a domain`);
  await open(['old.example']);

  const ben = await vouched('ben@acme.example', { person: await invite('Ben') });
  const { data } = await owner.from('members').select('id').eq('name', 'Ben');
  await call(owner, 'set_member_role', { member: data[0].id, role: 'owner' });
  await expect(open(['other.example'], ben)).rejects.toThrow('Only the administrator');
  await open(['old.example', 'acme.example'], ben);
});
