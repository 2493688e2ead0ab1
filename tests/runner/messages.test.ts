import { expect, onTestFinished, test } from 'vitest';
import { addService, founded, inboxOf, rowOf } from '../support/background.ts';
import { startMailServer } from '../support/mail.ts';
import { call } from '../support/team.ts';
import { LOOPBACK } from '../support/web.ts';

async function sending(settings = LOOPBACK) {
  const { server, team } = await founded();
  const runner = await server.startRunner(settings);
  const dataset = await team.createDataset('Log', { Text: 'text' });
  return {
    server,
    team,
    runner,
    /** Makes an alert that fires at once. */
    fire: (name: string, ...to) =>
      call(team.owner, 'save_alert', {
        dataset,
        alert: { name, below: 1, destinations: to.map(({ id }) => id) },
      }),
    stateOf: ({ id }) => rowOf(team.owner, 'destinations', { id }),
    sendTest: ({ id }) => call(team.owner, 'test_destination', { destination: id }),
  };
}

const idsTried = ({ requests }) => requests.map(({ headers }) => headers['webhook-id']);

test('a destination that refuses is tried again under one id, says so, and then gets all in order', async () => {
  const { server, team, fire, stateOf } = await sending();
  const hook = await addService(team);
  hook.trouble = () => ({ status: 500, body: 'Failed at /hooks/T0KEN-in-the-path' });
  await fire('First', hook);
  await expect
    .poll(() => stateOf(hook))
    .toMatchObject({ problem: expect.stringMatching(/answered 500 \(Internal Server Error\).$/) });
  const [{ seconds }] = await server.sql(
    `select extract(epoch from due_at - failing_since)::float8 as seconds
     from private.outgoing_messages join private.destinations on destinations.id = destination_id`,
  );
  expect(seconds).toBeLessThan(10);
  await fire('Second', hook);
  await expect
    .poll(() => inboxOf(team.owner))
    .toMatchObject([{ title: 'Messages to “Our webhook” are failing' }]);
  expect(new Set(idsTried(hook)).size).toBe(1);

  hook.trouble = undefined;
  await call(team.owner, 'test_destination', { destination: hook.id });
  await expect
    .poll(() => hook.received.map(({ event }) => event.data.title))
    .toEqual(['A test from Tallywall', 'Alert: First', 'Alert: Second']);
  expect(hook.received[1].id).toBe(idsTried(hook)[0]);
  expect(await stateOf(hook)).toMatchObject({
    problem: null,
    failing_since: null,
    is_testing: false,
  });
});

test('one that hangs holds up no other, and is tried again', async () => {
  const { team, fire, stateOf } = await sending();
  const [stuck, other] = [await addService(team), await addService(team)];
  stuck.trouble = () => undefined;
  await fire('First', stuck, other);
  await fire('Second', other);
  await expect.poll(() => other.received).toHaveLength(2);
  await expect.poll(() => stuck.requests).toHaveLength(1);
  stuck.trouble = undefined;
  await expect
    .poll(async () => (await stateOf(stuck)).problem, { interval: 20 })
    .toMatch(/did not answer in time/);
  await expect.poll(stuck.types).toEqual(['alert.fired']);
});

test('a rate limit is honoured, and a burst keeps to each chat’s own rate', async () => {
  const { server, team, fire } = await sending();
  const chats = [
    await addService(team, 'slack'),
    await addService(team, 'teams'),
    await addService(team, 'discord'),
  ];
  const limited = await addService(team, 'discord');
  limited.trouble = () => ({ status: 429, headers: { 'retry-after': '600' } });
  await Promise.all(['A', 'B', 'C'].map((name) => fire(name, limited, ...chats)));
  await expect.poll(() => chats.map(({ received }) => received.length)).toEqual([3, 3, 3]);
  expect(chats.map(({ overRate }) => overRate)).toEqual([0, 0, 0]);
  expect(limited.requests).toHaveLength(1);
  expect(
    await server.sql(
      `select from private.outgoing_messages where due_at > now() + interval '9 minutes'`,
    ),
  ).toHaveLength(1);
});

test('a final refusal drops the message, a redirect is a failure, and 410 turns the destination off', async () => {
  const { server, team, fire, stateOf, sendTest } = await sending();
  const [slack, moved, gone] = [
    await addService(team, 'slack'),
    await addService(team),
    await addService(team),
  ];
  slack.trouble = () => ({ status: 404, body: 'channel_not_found' });
  moved.trouble = () => ({ status: 307, headers: { location: gone.url } });
  gone.trouble = () => ({ status: 410 });
  await sendTest(moved);
  await expect.poll(async () => (await stateOf(moved)).problem).toMatch(/answered 307/);
  expect(gone.requests).toEqual([]);

  await fire('First', slack, gone);
  await expect
    .poll(async () => (await stateOf(slack)).problem)
    .toMatch(/404 \(Not Found\). Its reason is “channel_not_found”./);
  await expect.poll(() => stateOf(gone)).toMatchObject({ is_disabled: true });
  const { id } = await fire('Second', gone);
  await expect.poll(() => rowOf(team.owner, 'alerts', { id })).toMatchObject({ status: 'firing' });
  expect(await server.sql('select from private.outgoing_messages')).toEqual([]);
  expect([slack.requests.length, gone.requests.length]).toEqual([1, 1]);
});

test('without the setting a private address is refused by its name, and no secret is shown', async () => {
  const { server, team, runner, stateOf, sendTest } = await sending({});
  const hook = await addService(team);
  await sendTest(hook);
  await expect.poll(async () => (await stateOf(hook)).problem).toContain('OUTBOUND_ALLOW');
  expect(hook.requests).toEqual([]);

  const changes = await call(team.owner, 'read_changes', { stream: team.workspace, after: 0 });
  const seen = JSON.stringify([await stateOf(hook), changes, runner.printed.all, server.output()]);
  for (const secret of ['T0KEN', hook.secret]) expect(seen).not.toContain(secret);

  const save = (fields: object) =>
    call(team.owner, 'save_destination', {
      workspace: team.workspace,
      destination: { id: hook.id, ...fields },
    });
  expect(await save({ name: 'Renamed' })).not.toHaveProperty('secret');
  expect((await save({ url: 'https://example.com/other' })).secret).not.toBe(hook.secret);
  await expect(save({ url: 'example.com/T0KEN' })).rejects.toThrow(/^The address must start with/);
});

test('email is tried again under one id while the mail server defers it', async () => {
  const mail = await startMailServer();
  onTestFinished(mail.stop);
  const { team, fire, stateOf, sendTest } = await sending({
    SMTP_URL: mail.url,
    SITE_URL: 'https://wall.example',
  });
  const own = await rowOf(team.owner, 'destinations', { kind: 'email' });
  const tried: string[] = [];
  mail.beforeAccepting(async (id) => {
    if (tried.push(id) === 1) throw Object.assign(new Error('Try later'), { responseCode: 451 });
  });
  await fire('Empty log', own);
  const received = await mail.next('ada@example.com');
  expect(received).toMatchObject({
    subject: 'Alert: Empty log',
    link: expect.stringMatching(/^https:..wall.example.datasets/),
  });
  expect(tried).toEqual([received.messageId, received.messageId]);

  const destination = { name: 'On call', kind: 'email', address: ' pager@example.com ' };
  const pager = await call(team.owner, 'save_destination', {
    workspace: team.workspace,
    destination,
  });
  await sendTest(pager);
  expect((await mail.next('pager@example.com')).body).toContain('Ada sent it');
  mail.beforeAccepting(() =>
    Promise.reject(Object.assign(new Error('No such user'), { responseCode: 550 })),
  );
  await sendTest(pager);
  await expect
    .poll(async () => (await stateOf(pager)).problem)
    .toBe('The mail server refused it (550).');
});

test('with no mail server, email says which setting it lacks', async () => {
  const { team, stateOf, sendTest } = await sending();
  const own = await rowOf(team.owner, 'destinations', { kind: 'email' });
  await sendTest(own);
  await expect.poll(async () => (await stateOf(own)).problem).toContain('SMTP_URL');
});
