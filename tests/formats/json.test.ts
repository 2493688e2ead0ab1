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
  [
    'columns under a parent',
    '{"lat":5,"hourly":{"h":[1,2],"t":[7,null]}}',
    'h:number|t:number',
    [
      [1, 7],
      [2, null],
    ],
  ],
  [
    'columns by index',
    '{"a":{"0":"x","1":"y"},"n":{"0":4,"1":5}}',
    'a:text|n:number',
    [
      ['x', 4],
      ['y', 5],
    ],
  ],
  [
    'rows under ids with dots',
    '{"data":{"a@x.io":{"n":4},"b@x.io":{"n":5}}}',
    'key:text|n:number',
    [
      ['a@x.io', 4],
      ['b@x.io', 5],
    ],
  ],
  [
    'two like parts of one record',
    '{"from":{"n":4},"to":{"n":5}}',
    'from.n:number|to.n:number',
    [[4, 5]],
  ],
  [
    'short lists in a record',
    '{"id":1,"a":[1,2],"b":[3,4]}',
    'id:number|a:text|b:text',
    [[1, '[1,2]', '[3,4]']],
  ],
  [
    'a described table in a list',
    '{"tables":[{"cols":[{"label":"a"}],"rows":[["x"],["y"]]}]}',
    'a:text',
    [['x'], ['y']],
  ],
  [
    'a reading with its alerts',
    '{"at":"a","temp":5,"alerts":[{"x":1}]}',
    'at:text|temp:number|alerts:text',
    [['a', 5, '[{"x":1}]']],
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

test.each([
  [
    '{"count":2,"results":[{"count":41},{"count":3}]}',
    '{"count":1,"results":[{"count":9}]}',
    [[9]],
  ],
  ['{"count":1,"orders":[{"count":41}]}', '{"count":0,"orders":[]}', []],
  ['{"name":"a","data":[{"name":"b"}]}', '{"name":"a","data":[]}', []],
  [
    '{"order":"A","tax_lines":[]}',
    '{"order":"B","tax_lines":[{"order":1}]}',
    [['B', '[{"order":1}]']],
  ],
  ['{"s1":{"n":4},"s2":{"n":5}}', '{"s3":{"n":6}}', [['s3', 6]]],
  ['{"day":["a","b"],"n":[4,5]}', '{"day":["c"],"n":[6]}', [['c', 6]]],
  ['{"id":1,"by":{"name":"a","at":{"x":1}}}', '{"id":2,"by":null}', [[2, null, null]]],
])('after %s, reads %s in the same way', async (first, next, rows) => {
  const known = (await readTable(first)).columns;
  expect((await readTable(next, { known })).patches()).toStrictEqual(rows);
});
