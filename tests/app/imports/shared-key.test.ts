import { expect, test } from 'vitest';
import { HeldRows } from '../../../src/app/imports/worker/held-rows.ts';
import { suggestSharedKey } from '../../../src/app/imports/worker/shared-key.ts';
import { readTable } from '../../../src/formats/read.ts';
import type { Column } from '../../../src/model/column.ts';

const columns: Column[] = [
  { id: 'c1', name: 'Town', type: 'text' },
  { id: 'c2', name: 'Shop', type: 'text' },
];

test.each([
  ['a column unique only in the file', 'a,p a,q b,r', 'a,p b,r', ['Shop']],
  ['a column unique only in the dataset', 'a,p b,q', 'a,p a,r', ['Shop']],
  ['a file that repeats a row', 'a,p a,q', 'a,p a,p', ['Shop']],
  ['rows that nothing tells apart', 'a,p a,p', 'a,p b,q', []],
])('the key suggested for %s', async (_, stored, file, key) => {
  const held = new HeldRows();
  held.add(stored.split(' ').map((row, at) => [at + 1, { c1: row[0], c2: row[2] }]));
  const table = await readTable(`Town,Shop\n${file.replaceAll(' ', '\n')}`, { headerRow: 1 });
  expect(suggestSharedKey(table, held, columns).map(({ name }) => name)).toEqual(key);
});
