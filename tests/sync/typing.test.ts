import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { Unavailable } from '../../src/sync/errors.ts';
import { supabaseTransport } from '../../src/sync/supabase-transport.ts';
import { startServer } from '../support/server.ts';
import { openTab } from '../support/tabs.ts';
import { call, foundTeam } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());
const team = await foundTeam(server);
const real = supabaseTransport(team.owner);

async function createNote(markdown: string) {
  const widget = crypto.randomUUID();
  const { id: board } = await call(team.owner, 'create_board', {
    workspace: team.workspace,
    name: 'Notes',
    widgets: [{ id: widget, kind: 'text', config: { markdown } }],
  });

  function open(faults = {}, kept?) {
    const tab = openTab({ ...real, ...faults }, kept);
    onTestFinished(() => tab.close());
    /** At the end of the text as it was created, key by key. */
    const type = (keys: string) =>
      Promise.all(
        keys.split('').map((key, index) => {
          const before = markdown + keys.slice(0, index);
          const args = { board, widget, before, after: before + key };
          return tab.client.edit({
            stream: board,
            call: 'replace_text',
            args,
            caret: args.after.length,
          });
        }),
      );
    return { ...tab, type };
  }
  const stored = async () => (await real.select('widgets', { id: widget }))[0].config.markdown;
  return { board, widget, open, stored };
}

test('two people’s keystrokes cross on the wire, and both stay', async () => {
  const note = await createNote('Plan');
  await Promise.all([note.open().type(' for May'), note.open().type('\n\nBy Grace')]);
  expect(await note.stored()).toBe('Plan for May\n\nBy Grace');
});

test('typing waits offline and through a reload, while a script changes the text', async () => {
  const note = await createNote('Plan');
  const offline = note.open({ call: () => Promise.reject(new Unavailable('Offline')) });
  void offline.type(' for May');
  await vi.waitFor(() => expect(offline.kept.size).toBe(8));
  offline.close();
  const patches = [{ id: note.widget, set: { config: { markdown: '# Plan\n\nA format' } } }];
  await call(team.owner, 'edit_widgets', { board: note.board, patches });

  note.open({}, offline.kept);
  await expect.poll(() => offline.kept.size).toBe(0);
  expect(await note.stored()).toBe('# Plan for May\n\nA format');
});

test('a merged keystroke whose answer is lost applies once', async () => {
  const note = await createNote('Plan');
  await note.open().type('\nMore');
  let hasLost = false;
  const lossy = note.open({
    async call(name, args) {
      const answer = await real.call(name, args);
      if (hasLost || name !== 'replace_text' || 'present' in answer) return answer;
      hasLost = true;
      throw new Unavailable('Lost');
    },
  });
  await lossy.type('s!');
  expect([hasLost, await note.stored()]).toEqual([true, 'Plans!\nMore']);
});
