import { expect, test } from 'vitest';
import { readTable, WHOLE_DOCUMENT } from '../../src/formats/index.ts';
import { brief } from './support.ts';

test.each([
  ['one object', '{"a":1,"b":{"c":"x"}}', 'a:number|b.c:text', [[1, 'x']]],
  [
    'a wrapped list',
    '{"meta":{"n":1},"data":[{"z":1,"2024":[1, "a b"]}]}',
    'z:number|2024:text',
    [[1, '[1,"a b"]']],
  ],
  ['a list after its paging', '[{"page":1},[{"a":1},{"a":NaN}]]', 'a:number', [[1], [null]]],
  [
    'long ids',
    '[{"id":9007199254740993,"big":1.234e30}]',
    'id:text|big:number',
    [['9007199254740993', 1.234e30]],
  ],
  ['rows as lists', '[["a","b"],[1,2]]', 'a:number|b:number', [[1, 2]]],
  ['columns beside data', '{"columns":["a"],"data":[[1],[2]]}', 'a:number', [[1], [2]]],
  ['objects over several lines', '{\n"a":1\n}\n{\n"a":2\n}', 'a:number', [[1], [2]]],
  ['null for an object', '[{"c":null},{"c":{"id":1}}]', 'c.id:number', [[null], [1]]],
  [
    'any key',
    '[{"__proto__":1,"a.b":2,"a":{"b":3}}]',
    '__proto__:number|a.b:number|a.b (2):number',
    [[1, 2, 3]],
  ],
  ['an empty list', '[]', '', []],
  ['a CSV file that starts with a bracket', '[id],b\n1,x', '[id]:number|b:text', [[1, 'x']]],
])('reads %s', async (_, text, columns, rows) => {
  expect(await brief(text)).toMatchObject({ columns, rows });
});

test('tells an absent key from null, and knows each line', async () => {
  const table = await readTable('{"a":1,"b":null}\n\n{"b":2}\r\n{"a":3}');
  expect(table.patches()).toStrictEqual([
    [1, null],
    [undefined, 2],
    [3, undefined],
  ]);
  expect([0, 1, 2].map((row) => table.line(row))).toEqual([1, 3, 4]);
});

test('reads an object with a list as one row when told, or when a dataset has its keys', async () => {
  const order = '{"id":7,"items":[{"sku":"a"},{"sku":"b"}]}';
  expect((await brief(order)).rows).toHaveLength(2);
  expect((await brief(order, { sheet: WHOLE_DOCUMENT })).rows).toHaveLength(1);
  const table = await (await readTable(order)).reread({ known: [{ name: 'id', type: 'number' }] });
  expect(table.rows()).toEqual([[7, '[{"sku":"a"},{"sku":"b"}]']]);
});
