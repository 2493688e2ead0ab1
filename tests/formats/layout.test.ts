import { describe, expect, test } from 'vitest';
import { readTable } from '../../src/formats/index.ts';
import { brief } from './support.ts';

describe('finds the header', () => {
  test.each([
    [
      'under account details',
      'Konto:;DE12\nSaldo:;1.234,56 EUR\n\nTag;Text;Betrag;\n28.03.2024;Miete;-850,00;\n',
      'Tag:date|Text:text|Betrag:number',
      1,
    ],
    [
      'under a summary table',
      'Item,,Sum\nOpening,,5\nCredits,,2\n\nDate,Payee,In,Balance\n03/15/2024,Pay,2,7\n',
      'Date:date|Payee:text|In:number|Balance:number',
      1,
    ],
    [
      'under a title with a comma',
      'Sales report, March 2024\nName,Qty\nA,1\nB,2\n',
      'Name:text|Qty:number',
      2,
    ],
    [
      'of text under a title with a comma',
      'Staff list, March\n\nName,Team\nA,x\nB,y\n',
      'Name:text|Team:text',
      2,
    ],
    [
      'under a padded title',
      'Staff,,\nName,Team,Desk\nA,x,p\nB,y,q\n',
      'Name:text|Team:text|Desk:text',
      2,
    ],
    ['under comments', '# made by a tool, v2\n# metres\nx,y\n1,2\n3,5\n', 'x:number|y:number', 2],
    [
      'under group names',
      'In,In,Out,Out\nA,B,C,D\n1,2,3,5\n5,6,7,9\n',
      'A:number|B:number|C:number|D:number',
      2,
    ],
    ['under a full row of groups', 'Info,Sums\nDay,Qty\n2024-03-09,2\n', 'Day:date|Qty:number', 1],
    ['of a single column', 'Report\n\nScore\n1\n2\n', 'Score:number', 2],
    ['with no rows under it', 'Report\n\nName,Qty\n', 'Name:text|Qty:text', 0],
    [
      'of years',
      'Source,Census,\n\nLand,Code,2023,2024,\nA,a,5,7,\n',
      'Land:text|Code:text|2023:number|2024:number',
      1,
    ],
    [
      'of steps',
      'Size,10,20,30\nA,1.5,2,3\nB,4,5,7\n',
      'Size:text|10:number|20:number|30:number',
      2,
    ],
    ['with a blank first name', ',a,b\nx,p,q\ny,r,s\n', 'Column 1:text|a:text|b:text', 2],
    [
      'over an odd first row',
      'Name,Score,\nAl,absent,x\nBo,3,y\nCy,4,z\n',
      'Name:text|Score:text|Column 3:text',
      3,
    ],
    [
      'of a double-spaced file',
      'Name,Q\r\r\nAl,absent\r\r\nBo,3\r\r\nCy,4\r\r\n',
      'Name:text|Q:text',
      3,
    ],
    [
      'over units',
      'Part,Mass,Price\n,kg,$\nA,1,2\nB,3,5\n',
      'Part:text|Mass:number|Price:number',
      2,
    ],
    ['of a Markdown table', '```\n| a | b |\n|---|---|\n| x | 1 |\n```\n', 'a:text|b:number', 1],
    ['again on each page', 'a,b\n1,2\na,b\n3,4\n', 'a:number|b:number', 2],
    [
      'missing',
      '03/15/2024,-12.50,Tea\n03/16/2024,100,Pay\n',
      'Column 1:date|Column 2:number|Column 3:text',
      2,
    ],
  ])('%s', async (_, text, columns, rowCount) => {
    const table = await brief(text);
    expect([table.columns, table.rows.length]).toEqual([columns, rowCount]);
  });

  test('where it is told to', async () => {
    expect((await brief('a,b\nc,d\n1,2', { headerRow: 2 })).columns).toBe('c:number|d:number');
    expect((await brief('a,b\nc,d', { headerRow: 'none' })).rows).toHaveLength(2);
  });
});

describe('splits cells', () => {
  test.each([
    ['one column of decimal commas', 'Amount\n1,5\n2,25\n', [[1.5], [2.25]]],
    ['one column of names', 'Name\nLee, Ada\nChan, Bo\n', [['Lee, Ada'], ['Chan, Bo']]],
    ['pipes inside cells', 'id,tags\n1,a|b|c\n', [[1, 'a|b|c']]],
    ['commas inside names', 'Name, first;Sum, EUR\nx, y;1,5\n', [['x, y', 1.5]]],
    [
      'extra cells',
      'a,b\n1,2,3\n4,5\n',
      [
        [1, 2, 3],
        [4, 5, null],
      ],
    ],
  ])('%s', async (_, text, rows) => {
    expect((await brief(text)).rows).toEqual(rows);
  });

  test('with lax quoting', async () => {
    const { rows } = await brief(
      'id,x\n1,5" nail\n2,"Big" Jim\n3, "a, b" \n4,="007"\n5,"say \\"hi\\""\n',
    );
    expect(rows.map(([, text]) => text)).toEqual([
      '5" nail',
      '"Big" Jim',
      'a, b',
      '007',
      'say "hi"',
    ]);
  });

  test('and keeps their lines in a file of many blocks', async () => {
    const rows = Array.from({ length: 9000 }, (_, index) => [index, `é ${index}\n\n"b",`]);
    const text = rows.map(([id, note]) => `${id},"${note.replaceAll('"', '""')}"\r\n\r\n`);
    const table = await readTable(`id,note\r\n${text.join('')}`);
    expect(table.rows(8000)).toEqual(rows.slice(8000));
    expect(table.rows()).toEqual(rows);
    expect([table.line(0), table.line(8999)]).toEqual([2, 2 + 8999 * 4]);
  });
});

describe('the end of a table', () => {
  const report =
    'Region,Qty,Price\nN,1,2.5\nS,3,3.5\nTotal,4,3\n\nRounded to whole units, and unaudited.\nSource: ledger\n';

  test('leaves out totals and footnotes, and puts them back', async () => {
    expect(await brief(report)).toMatchObject({
      rows: { length: 2 },
      notices: ['totals-row', 'footnotes'],
    });
    const table = await readTable(report);
    expect((await table.reread({ keepTotals: true })).rows(2)).toEqual([['Total', 4, 3]]);
    expect((await table.reread({ keepFootnotes: true })).rowCount).toBe(4);
    expect((await table.reread({})).columns[1].blanks).toBe(0);
  });

  test.each([
    ['a firm named Total', 'Firm,Sales\nA,5\nB,6\nTotal,9\n'],
    ['a product named so', 'Id,Item\n1,Mat\n2,Rope\n3,Total Gym\n'],
    ['an unlabelled sum', 'Item,Qty\nA,1\nB,2\nC,3\n'],
    ['a short last row', 'Item,Qty,Price\nSaw,1,2\nAxe,2,5\nLong nose pliers set\n'],
  ])('keeps %s', async (_, text) => {
    expect((await brief(text)).rows).toHaveLength(3);
  });
});
