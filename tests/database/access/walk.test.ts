import { afterAll, describe, expect, test } from 'vitest';
import { join } from '../../server/helpers.ts';
import { addFactor } from '../../support/authenticator.ts';
import { startServer } from '../../support/server.ts';
import { call } from '../../support/team.ts';
import {
  BUCKETS,
  CHANNEL_POLICIES,
  functionsIn,
  POLICY_HELPERS,
  RELATIONS,
  topicsIn,
} from './entries.ts';
import { probe } from './probe.ts';
import { buildWorld, EVERYONE } from './world.ts';

const server = await startServer();
afterAll(() => server.stop());
const world = await buildWorld(server);
const { actors } = world;
const FUNCTIONS = functionsIn(world);
const { names, attempt, asStatement } = await probe(server, world);

async function thoseWho(can: (actor: string) => Promise<boolean>) {
  const answers = await Promise.all(EVERYONE.map(can));
  return EVERYONE.filter((_, index) => answers[index]);
}

const OUR_RELATIONS = `
  select nspname || '.' || relname as name from pg_class join pg_namespace on pg_namespace.oid = relnamespace
  where nspname in ('public', 'private') and relkind in ('r', 'p', 'v', 'm', 'f')`;
const OUR_FUNCTIONS = `
  select proname as name from pg_proc join pg_namespace on pg_namespace.oid = pronamespace
  where nspname in ('public', 'private')`;

describe('everything has an entry', () => {
  test('tables and views', async () => {
    expect(await names(OUR_RELATIONS)).toEqual(Object.keys(RELATIONS).sort());
  });

  test('functions', async () => {
    expect(await names(`${OUR_FUNCTIONS} and nspname = 'public'`)).toEqual(
      Object.keys(FUNCTIONS).sort(),
    );
    const callable = (role: string) =>
      names(
        `${OUR_FUNCTIONS} and nspname = 'private' and has_function_privilege('${role}', pg_proc.oid, 'execute')`,
      );
    expect(await callable('authenticated')).toEqual(POLICY_HELPERS.toSorted());
    expect(await callable('anon')).toEqual(['is_shared_topic']);
  });

  test('buckets and channel policies', async () => {
    expect(await names('select id as name from storage.buckets')).toEqual(Object.keys(BUCKETS));
    expect(
      await names(`select policyname as name from pg_policies where schemaname = 'realtime'`),
    ).toEqual(CHANNEL_POLICIES);
  });
});

test('every table has row-level security, every view its reader’s rights, and every definer a fixed path', async () => {
  expect(await names(`${OUR_RELATIONS} and relkind <> 'v' and not relrowsecurity`)).toEqual([]);
  expect(
    await names(
      `${OUR_RELATIONS} and relkind = 'v' and reloptions is distinct from '{security_invoker=true}'`,
    ),
  ).toEqual([]);
  expect(
    await names(
      `${OUR_FUNCTIONS} and prosecdef and not 'search_path=""' = any (coalesce(proconfig, '{}'))`,
    ),
  ).toEqual([]);
});

test.each(['anon', 'authenticated'])('%s can write to no table or view', async (role) => {
  const writable = `
    has_table_privilege('${role}', pg_class.oid, 'delete, truncate')
    or has_any_column_privilege('${role}', pg_class.oid, 'insert, update')`;
  expect(await names(`${OUR_RELATIONS} and (${writable})`)).toEqual([]);
});

test.each(Object.entries(RELATIONS))('%s is seen by those listed', async (relation, readers) => {
  const [schema, name] = relation.split('.');
  const sees = async (actor: string) =>
    schema === 'public'
      ? Boolean((await actors[actor].from(name).select()).data?.length)
      : (await attempt(actor, `select from ${relation}`)) === 'allowed';
  expect(await thoseWho(sees)).toEqual(EVERYONE.filter((actor) => readers.includes(actor)));
});

test('a screen reads no board or dataset by its id, and an outsider only their own profile', async () => {
  for (const stream of [world.board, world.dataset, world.audiences.share]) {
    expect((await actors.screen.rpc('read_changes', { stream })).status).toBe(404);
  }
  expect(await attempt('outsider', 'select from private.profiles where id <> auth.uid()')).toBe(
    'no rows',
  );
});

test.each([
  ['destinations', 'url'],
  ['destinations', 'secret'],
  ['linked_sources', 'link'],
])('not even an owner reads %s.%s', async (table, column) => {
  expect(await attempt('owner', `select ${column} from private.${table}`)).toMatch(
    /permission denied/,
  );
});

test.each(Object.entries(FUNCTIONS))('%s is for those listed', async (name, [callers, args]) => {
  const statement = await asStatement(name, args);
  for (const actor of callers)
    expect([actor, await attempt(actor, statement)]).toEqual([actor, 'allowed']);

  for (const actor of EVERYONE.filter((it) => !callers.includes(it))) {
    const { error } = await actors[actor].rpc(name, args);
    const refusal = actor === 'unpassed' ? /^(PT40[134]|42501)$/ : /^(PT403|PT404|42501)$/;
    expect([actor, error?.code]).toEqual([actor, expect.stringMatching(refusal)]);
  }
  if ('key' in args)
    expect((await actors.visitor.rpc(name, { ...args, key: 'twk_x' })).status).toBe(401);
});

test.each(Object.entries(BUCKETS))(
  'the bucket %s is for those listed',
  async (bucket, { read, write }) => {
    const files = (actor: string) => actors[actor].storage.from(bucket);
    const stored = world.upload.storage_key;
    const put = async (actor: string, key: string, upsert = false) =>
      !(await files(actor).upload(key, new Uint8Array(2), { contentType: 'image/png', upsert }))
        .error;

    async function uploads(actor: string) {
      const { workspace } = world;
      const { data } = await actors[actor].rpc('begin_upload', {
        workspace,
        name: 'a',
        size: 2,
        type: '',
      });
      return put(actor, data?.storage_key ?? `${workspace}/unreserved`);
    }

    expect(await thoseWho(async (actor) => !(await files(actor).download(stored)).error)).toEqual(
      read,
    );
    expect(
      await thoseWho(async (actor) => !(await files(actor).createSignedUrl(stored, 60)).error),
    ).toEqual(read);
    expect(await thoseWho(uploads)).toEqual(write);
    expect(await thoseWho((actor) => put(actor, stored, true))).toEqual([]);
    for (const actor of EVERYONE) await files(actor).remove([stored]);
    expect((await files('owner').download(stored)).data.size).toBe(1);
  },
);

const streams = await server.sql<{ id: string; topic: string }>(
  'select id, topic from private.streams',
);
const topicOf = (stream: string) => streams.find(({ id }) => id === stream)!.topic;

test.each(topicsIn(world, topicOf))(
  'topic %# is for those listed',
  async ({ topic, join: hearers, send }) => {
    const channels = new Map();
    async function joins(actor: string) {
      const { channel, error } = await join(actors[actor], topic, { private: true });
      channels.set(actor, channel);
      return !error;
    }
    const sends = (actor: string) =>
      channels
        .get(actor)
        .httpSend('change', {})
        .then(
          () => true,
          () => false,
        );

    expect(await thoseWho(joins)).toEqual(hearers);
    expect(await thoseWho(sends)).toEqual(send);
    for (const [actor, channel] of channels) await actors[actor].removeChannel(channel);
  },
);

test('a forged change reaches nobody, and a removed member’s open socket gets no more', async () => {
  const { dataset, team } = world;
  const gone = await team.invite('Gil');
  await addFactor(gone);
  const topic = topicOf(dataset);
  const [forger, listener, leaver] = await Promise.all(
    [actors.editor, actors.viewer, gone].map((person) => join(person, topic, { private: true })),
  );
  const edit = (c1: string) =>
    call(actors.owner, 'edit_records', { dataset, rows: [{ id: 1, c1 }] });
  const heardBy = ({ heard }) =>
    heard.map(({ event, payload }) => payload.change?.put[0][1].c1 ?? event);

  await forger.send('change', { change: { put: [[1, { c1: 'forged' }]] } });
  await (
    await join(actors.outsider, topic)
  ).send('change', { change: { put: [[1, { c1: 'in public' }]] } });
  await edit('before');
  await expect.poll(() => heardBy(listener)).toEqual(['before']);

  const { data: member } = await actors.owner
    .from('members')
    .select('id')
    .eq('name', 'Gil')
    .single();
  await call(actors.owner, 'remove_member', { member: member!.id });
  const { topic: renamed } = await call(actors.viewer, 'read_changes', { stream: dataset });
  const stayer = await join(actors.viewer, renamed, { private: true });
  await edit('after');
  await expect.poll(() => heardBy(stayer)).toEqual(['after']);

  // This join is answered on the same socket, behind anything that was sent to it before.
  expect((await join(gone, renamed, { private: true })).error).toBeDefined();
  expect(heardBy(leaver)).toEqual(['before', 'moved']);
});
