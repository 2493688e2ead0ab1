import { expect, test } from 'vitest';
import { founded, inboxOf, rowOf } from '../support/background.ts';
import { createBoardOf } from '../support/publishing.ts';
import { call, maintain } from '../support/team.ts';

async function discussing() {
  const { server, team } = await founded();
  const { board, ids } = await createBoardOf(team, { Note: { kind: 'text' } });
  const [vic, benLee, benNg] = [
    await team.invite('Vic', 'viewer'),
    await team.invite('Ben Lee'),
    await team.invite('Ben Ng'),
  ];
  const say = async (person, body: string, more = {}) =>
    (await call(person, 'add_comment', { board, body, ...more })).id;
  const comments = async () =>
    (await team.owner.from('comments').select().order('created_at')).data;
  return { server, team, board, widget: ids.Note, vic, benLee, benNg, say, comments };
}

test('a thread is replied to, edited, resolved, reopened and deleted, each by those who may', async () => {
  const { team, board, vic, benLee, say, comments } = await discussing();
  const comment = await say(vic, '  What is that dip?\n');
  await expect(call(benLee, 'edit_comment', { board, comment, body: 'x' })).rejects.toThrow(
    'Only its author',
  );
  await expect(call(benLee, 'delete_comment', { board, comment })).rejects.toThrow(
    'Only its author or an owner',
  );
  await call(vic, 'edit_comment', { board, comment, body: 'What is <b>that</b> dip?' });
  await call(benLee, 'resolve_comment', { board, comment });
  expect(await comments()).toMatchObject([
    { body: 'What is <b>that</b> dip?', resolved_by: 'Ben Lee' },
  ]);

  const reply = await say(benLee, 'A strike', { reply_to: comment });
  await say(vic, 'Thanks', { reply_to: reply });
  await call(vic, 'delete_comment', { board, comment });
  const left = await comments();
  expect(left.map(({ body, thread_id, resolved_by }) => [body, thread_id, resolved_by])).toEqual([
    ['', null, null],
    ['A strike', comment, null],
    ['Thanks', comment, null],
  ]);

  for (const { id } of left.slice(1))
    await call(team.owner, 'delete_comment', { board, comment: id });
  expect(await comments()).toEqual([]);
  await expect(say(vic, 'Late', { reply_to: comment })).rejects.toThrow('has been deleted');
});

test('a comment is text of a limited length, and is added once however often it is sent', async () => {
  const { vic, say, comments } = await discussing();
  await expect(say(vic, ' \n')).rejects.toThrow('needs some text');
  await expect(say(vic, 'x'.repeat(2001))).rejects.toThrow('at most 2,000 characters');
  const mutation = crypto.randomUUID();
  expect(await say(vic, '🙂'.repeat(2000), { mutation })).toBe(
    await say(vic, 'Again', { mutation }),
  );
  expect(await comments()).toHaveLength(1);
});

test('a comment outlasts its widget and its author', async () => {
  const { server, team, board, widget, vic, say, comments } = await discussing();
  await say(vic, 'Why?', { widget });
  await call(team.owner, 'remove_member', {
    member: (await rowOf(team.owner, 'members', { name: 'Vic' })).id,
  });
  await call(team.owner, 'edit_widgets', {
    board,
    patches: [{ id: widget, set: { deleted: true } }],
  });
  await server.sql(`update private.widgets set deleted_at = now() - interval '31 days' where true`);
  await maintain(server);
  expect(await comments()).toMatchObject([{ body: 'Why?', author_name: 'Vic', widget_id: widget }]);
  expect((await vic.from('comments').select()).data).toEqual([]);
});

test('an @ names the longest name that follows it', async () => {
  const { team, vic, benLee, benNg, say, comments } = await discussing();
  const cases = [
    ['@ben lee, look', [benLee]],
    ['(@Ben) and @Vic.', [benLee, benNg, vic]],
    [`@${vic.email}`, [vic]],
    ['@Victor, me@Vic, Vic, @', []],
  ];
  for (const [body, named] of cases) {
    await say(team.owner, body);
    expect((await comments()).at(-1).mentions, body).toEqual(
      named.map(({ user }) => user.id).toSorted(),
    );
  }
});

test('a mention reaches the inbox, follows its comment, and is mailed once if it stays unread', async () => {
  const { server, team, board, vic, benLee, benNg, say, comments } = await discussing();
  const comment = await say(team.owner, '@Vic @Ben Lee @Ben Ng @Ada why?');
  expect(await inboxOf(vic)).toEqual([
    {
      type: 'mention',
      title: 'Ada mentioned you on “Sales”',
      lines: ['@Vic @Ben Lee @Ben Ng @Ada why?'],
      path: `/boards/${board}?comment=${comment}`,
    },
  ]);
  await call(team.owner, 'edit_comment', { board, comment, body: '@Vic @Ben Lee how?' });
  expect((await inboxOf(vic)).map(({ lines }) => lines)).toEqual([['@Vic @Ben Lee how?']]);
  expect([await inboxOf(benNg), await inboxOf(team.owner)]).toEqual([[], []]);

  await call(benLee, 'mark_comments_read', { board, up_to: (await comments())[0].created_at });
  expect((await vic.from('read_comments').select()).data).toEqual([]);
  const mailed = async () => {
    await maintain(server);
    const rows = await server.sql(
      'select user_id from private.outgoing_messages join private.destinations on destinations.id = destination_id',
    );
    return rows.map(({ user_id }) => user_id);
  };
  expect(await mailed()).toEqual([]);
  await server.sql(
    `update private.inbox_messages set mail_at = mail_at - interval '11 minutes' where true`,
  );
  expect([await mailed(), await mailed()]).toEqual([[vic.user.id], [vic.user.id]]);
});

test('a screen that reads its board still gets no comment', async () => {
  const { server, team, board, vic, say } = await discussing();
  const tv = await server.signInAnonymously();
  const { code } = await call(tv, 'check_in_screen', { secret: 'a'.repeat(32) });
  await call(team.owner, 'pair_screen', { workspace: team.workspace, code });
  await say(vic, 'SECRET');

  const { discussion_id: stream } = await rowOf(tv, 'boards', { id: board });
  await expect(call(tv, 'read_changes', { stream, after: 0 })).rejects.toThrow('no access');
  expect((await tv.from('comments').select()).data).toEqual([]);
  expect(
    JSON.stringify(await call(team.owner, 'read_changes', { stream: board, after: 0 })),
  ).not.toContain('SECRET');
});
