import { expect, test } from 'vitest';
import { founded } from '../support/background.ts';
import { visitLink } from '../support/publishing.ts';
import { AMOUNT, CLOSED, createSales, is, OWNER, watchBoard } from '../support/sales.ts';
import { call } from '../support/team.ts';

async function charting() {
  const { server, team } = await founded();
  const { deals } = await createSales(team);
  const chart = { measures: [{ op: 'sum', column: AMOUNT }], groupBy: CLOSED };
  const board = await watchBoard(team, {
    Days: ['line', deals, { ...chart, unit: 'day' }],
    Months: ['bar', deals, { ...chart, unit: 'month' }],
    Reps: ['bar', deals, { ...chart, groupBy: OWNER }],
    Table: ['table', deals, chart],
  });
  const pin = async (note) => (await call(team.owner, 'save_note', { dataset: deals, note })).id;
  const notesOn = (title) => () =>
    board.main(title)?.notes?.map(({ text, first, last }) => `${text} ${first} ${last}`);
  return { server, team, deals, board, pin, notesOn };
}

test('a note is on every chart over its time, and follows changes and filters', async () => {
  const { team, deals, board, pin, notesOn } = await charting();
  const id = await pin({ text: ' Carrier\nstrike ', from: '2026-02-27', to: '2026-03-02' });
  await pin({ text: 'Long ago', from: '2020-01-01' });
  await pin({ text: 'Ill', from: '2026-03-05', series: { column: OWNER, value: 'Bo' } });
  await expect
    .poll(notesOn('Days'))
    .toEqual(['Carrier strike 2026-02-27 2026-03-02', 'Bo: Ill 2026-03-05 2026-03-05']);
  expect(notesOn('Months')()).toEqual([
    'Carrier strike 2026-02-01 2026-03-01',
    'Bo: Ill 2026-03-01 2026-03-01',
  ]);
  expect([notesOn('Reps')(), notesOn('Table')()]).toEqual([undefined, undefined]);

  board.filterBy(deals, is(OWNER, 'Ana'));
  await pin({ id, text: 'Strike' });
  await expect.poll(notesOn('Days')).toEqual(['Strike 2026-03-02 2026-03-02']);
  board.showRange({ kind: 'between', from: '2026-03-04', to: '2026-03-31' });
  await expect.poll(notesOn('Months')).toEqual(['Bo: Ill 2026-03-01 2026-03-01']);

  await pin({ text: 'Away', from: '2026-03-05', series: { column: OWNER, value: 'ana' } });
  board.filterBy(deals, is(OWNER, 'Ana'));
  await expect.poll(() => notesOn('Months')()?.at(-1)).toBe('ana: Away 2026-03-01 2026-03-01');

  await call(team.owner, 'delete_note', { dataset: deals, note: id });
  await expect(pin({ id, text: 'Again' })).rejects.toThrow('has been deleted');
});

test('a link gets only the notes that their authors made public, and of its own rows', async () => {
  const { server, team, deals, board, pin } = await charting();
  await server.startRunner();
  const from = '2026-03-05';
  const id = await pin({ text: 'Strike', from, is_public: true });
  await pin({ text: 'SECRET', from });
  await pin({ text: 'SECRET', from, is_public: true, series: { column: OWNER, value: 'Bo' } });
  // Only Ana has deals of these sizes, and the filter does not name her.
  const filter = { column: AMOUNT, op: 'in', values: [400, 500] };
  const view = { filters: [{ dataset: deals, filter }] };
  const { token } = await call(team.owner, 'create_share', { board: board.board, view });
  const visitor = visitLink(server, token);
  const shown = () => visitor.widgets().Days?.drawing.results.main.notes.map(({ text }) => text);
  await expect.poll(shown).toEqual(['Strike']);

  await pin({ id, is_public: false });
  await expect.poll(shown).toEqual([]);
  expect(JSON.stringify([visitor.widgets(), visitor.messages])).not.toContain('SECRET');
});

test('what is wrong with a note is named', async () => {
  const { pin } = await charting();
  const note = { text: 'Strike', from: '2026-03-05' };
  for (const [wrong, problem] of [
    [{ text: ' ' }, 'needs a text'],
    [{ text: 'x'.repeat(121) }, 'at most 120'],
    [{ from: '5/3/2026' }, '"from" must be a day'],
    [{ from: '0026-03-05' }, 'from 1900 on'],
    [{ to: '2026-02-30' }, '"to" must be a day'],
    [{ to: '2026-03-04' }, 'cannot end before'],
    [{ is_public: 'no' }, 'true or false'],
    [{ series: { column: 'c9', value: 'Bo' } }, 'no column "c9"'],
    [{ series: { column: OWNER } }, 'needs a value'],
  ])
    await expect(pin({ ...note, ...wrong })).rejects.toThrow(problem);
});
