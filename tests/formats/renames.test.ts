import { expect, test } from 'vitest';
import { guessRenames, readTable } from '../../src/formats/index.ts';

const rowsOf = (text) => readTable(text.replaceAll(' ', '\n'), { headerRow: 1 });

const ORDERS = 'Order,Amount,Notes A,100,late B,200,paid C,300,';

test.each([
  [
    'the column with the same values wins over the one in the same place',
    'Order,Shipping,Notes,Revenue A,5,late,100 B,7,paid,200 D,9,,400',
    ['Revenue is Amount'],
  ],
  [
    'other texts in the same rows are another column',
    'Order,Amount,Country A,100,France B,200,Spain',
    [],
  ],
  [
    'other numbers in the same place may be an update',
    'Order,Shipping,Notes A,5,late B,7,paid',
    ['Shipping may be Amount'],
  ],
  [
    'a like name needs only half of the values',
    'Order,Amount_net,Notes A,110,late B,200,paid',
    ['Amount_net is Amount'],
  ],
  [
    'two columns with the same values are a question',
    'Order,Gross,Net,Notes A,100,100,late B,200,200,paid',
    ['Net may be Amount'],
  ],
  [
    'with no row in common, a place proves nothing',
    'Order,Amount,Country X,1,France Y,2,Spain',
    ['Country may be Notes'],
  ],
  ['but known texts do', 'Order,Amount,Remark X,1,paid Y,2,late', ['Remark is Notes']],
  ['the key itself may be renamed', 'Ref,Amount,Notes A,100,late B,200,paid', ['Ref is Order']],
])('%s', async (_, file, expected) => {
  const renames = guessRenames(await rowsOf(file), await rowsOf(ORDERS), ['Order']);
  expect(renames.map((it) => `${it.file} ${it.isSure ? 'is' : 'may be'} ${it.dataset}`)).toEqual(
    expected,
  );
});

test('one year is not the last renamed, even with the same values', async () => {
  const [file, stored] = ['Land,Y2024 a,1 b,2', 'Land,Y2023 a,1 b,2'];
  expect(guessRenames(await rowsOf(file), await rowsOf(stored), ['Land'])).toEqual([]);
});
