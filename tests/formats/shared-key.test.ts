import { expect, test } from 'vitest';
import { suggestSharedKey } from '../../src/formats/keys.ts';
import { readTable } from '../../src/formats/read.ts';

const rowsOf = (text) => readTable(`Town,Shop\n${text.replaceAll(' ', '\n')}`, { headerRow: 1 });

test.each([
  ['a column unique only in the file', 'a,p a,q b,r', 'a,p b,r', ['Shop']],
  ['a column unique only in the dataset', 'a,p b,q', 'a,p a,r', ['Shop']],
  ['a file that repeats a row', 'a,p a,q', 'a,p a,p', ['Shop']],
  ['rows that nothing tells apart', 'a,p a,p', 'a,p b,q', []],
])('the key suggested for %s', async (_, stored, file, key) => {
  expect(suggestSharedKey(await rowsOf(file), await rowsOf(stored)).names).toEqual(key);
});

const PAYMENTS = '2026-03-01,Ann,10 2026-03-02,Bob,20 2026-03-03,Ann,30';

test.each([
  ['one day comes again', 'Paid on', '2026-03-03,Cy,5 2026-03-04,Cy,6', false],
  ['the days come again for other people', 'Paid on', '2026-03-02,Cy,5 2026-03-03,Cy,6', false],
  ['the days come again with new amounts', 'Paid on', '2026-03-01,Ann,5 2026-03-03,Ann,6', true],
  ['it is named like one', 'Batch no', '2026-03-03,Ann,5 2026-03-04,Ann,6', true],
])('whether a key is evident when %s', async (_, name, file, isEvident) => {
  const read = (text) => readTable(`${name},Payer,Amount\n${text.replaceAll(' ', '\n')}`);
  expect(suggestSharedKey(await read(file), await read(PAYMENTS))).toEqual({
    names: [name],
    overlaps: true,
    isEvident,
  });
});
