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
  expect(suggestSharedKey(await rowsOf(file), await rowsOf(stored))).toEqual(key);
});
