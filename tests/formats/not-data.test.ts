import { describe, expect, test } from 'vitest';
import { readTable, withEvidentReshaping } from '../../src/formats/index.ts';
import { seededRandom } from '../support/random.ts';
import { brief } from './support.ts';

const linesOf = (rows) => rows.map((row) => row.join()).join(' ');

test.each([
  [
    'subtotals',
    'Item,N\nA,10\nB,5\nSubtotal,15\nC,21\nD,9\nSubtotal,30\nTotal,45',
    'A,10 B,5 C,21 D,9',
  ],
  [
    'totals that name their groups',
    'Area,Shop,N\nN,,200\n,A,120\n,B,80\nS,,155\n,C,60\n,D,95',
    'N,A,120 N,B,80 S,C,60 S,D,95',
  ],
  [
    "a pivot table's groups",
    'Label,N\nN,200\nA,120\nB,80\nS,60\nC,60\nGrand Total,260',
    'A,120 B,80 C,60',
  ],
  ['a row for all', 'Area,N\nAll regions,600\nA,100\nB,230\nC,270', 'A,100 B,230 C,270'],
  [
    'balances',
    'Item,N\nA,10\nB,20\nC,25\n\nOpening balance,100\nClosing balance,155',
    'A,10 B,20 C,25',
  ],
  ['a summary block', 'Item,N\nA,10\nB,20\nC,25\n\nSummary\nCount,3\nTotal,55', 'A,10 B,20 C,25'],
  ['a lookup table', 'Name,Team\nA,Red\nB,Blue\n\nTeam,Coach\nRed,X', 'A,Red B,Blue'],
  ['a count of rows', 'Item,N\nA,1\nB,2\n(2 rows affected)', 'A,1 B,2'],
  ['a date of printing', 'Item,N\nA,1\nB,2\nPrinted 3 March 2025', 'A,1 B,2'],
])('leaves out %s, and says so', async (_, text, lines) => {
  const { rows, notices } = await brief(text);
  expect(linesOf(rows)).toBe(lines);
  expect(notices).not.toEqual([]);
});

test.each(['Printed 2025 calendars,', '3 rows of chairs,', 'Source code review,', 'Total Gym,400'])(
  'keeps the last row %s',
  async (last) => {
    expect(linesOf((await brief(`Item,N\nA,1\nB,2\n${last}`)).rows)).toBe(`A,1 B,2 ${last}`);
  },
);

test.each([
  ['a stale total', 'Item,N\nA,10\nB,20\nC,1\nTotal,35'],
  ['a sum under a name of its own', 'Area,N\nEngland,600\nA,100\nB,230\nC,270'],
])('keeps %s, and says so', async (_, text) => {
  expect(await brief(text)).toMatchObject({ rows: { length: 4 }, notices: ['totals-row'] });
});

test.each([
  ['From,To\n1980,2040\n5,7\n9,12', 'From:number|To:number'],
  ['1980,2040\n1500,2300\n1700,1900', 'Column 1:number|Column 2:number'],
  ['Who,,Sums\nName,Ref,Amount\nA,x,1\nB,y,5', 'Who Name:text|Who Ref:text|Sums Amount:number'],
  [
    '# Exported today\nItem,N\nA,1\nB,5\n\nSales\nCopyright (c) 2025\nBy the desk\nExample Ltd',
    'Item:text|N:number',
  ],
  ['n\n6o\n7\n1\n2\n4', 'n:text'],
  ['# exported by x\n# Ticket,Owner\nT-1,Desk\nT-2,Field', '# Ticket:text|Owner:text'],
  [
    'Id,Uses?,,Age\n,Bus,Train,Response\n11,Bus,,20\n12,,Train,30',
    'Id:number|Uses? Bus:text|Uses? Train:text|Age:number',
  ],
])('finds the header of %j', async (text, columns) => {
  expect((await brief(text)).columns).toBe(columns);
});

test("a budget's section headings are offered as a column", async () => {
  const text =
    'Item,N\nIncome,\nSales,100\nGrants,15\nTotal income,115\nCosts,\nRent,50\nFuel,5\nTotal costs,55\nNet,60';
  const table = await readTable(text);
  const reshaped = await table.reread(withEvidentReshaping({}, table));
  expect(linesOf(reshaped.rows())).toBe(
    'Income,Sales,100 Income,Grants,15 Costs,Rent,50 Costs,Fuel,5',
  );
  expect(reshaped.savedRows(1, 2)[0].fate).toBe('title');
});

describe('the subtotals of a long report, with an id on each row', () => {
  /** A shape lists its groups, each a count of rows or a shape. One row alone gets no subtotal. */
  function report(shape, isAbove = false) {
    const lines: string[] = [];
    const random = seededRandom(3);
    let rowCount = 0;
    function write(group): number {
      const at = lines.length;
      let sum = 0;
      if (Array.isArray(group)) for (const inner of group) sum += write(inner);
      for (let row = 0; !Array.isArray(group) && row < group; row++) {
        const amount = 100 + random.below(9000);
        lines.push(`A${rowCount++},Depot,${amount}`);
        sum += amount;
      }
      if (group !== 1) lines.splice(isAbove ? at : lines.length, 0, `Subtotal,,${sum}`);
      return sum;
    }
    const sum = write(shape);
    return { text: ['Id,Place,Amount', ...lines].join('\n'), rowCount, sum };
  }
  const shops = Array.from({ length: 250 }, () => 2);

  test.each([
    ['large groups', [1000, 200, 300, 1000], false],
    ['large groups, with their sums above', [1000, 200, 300, 1000], true],
    ['groups of many groups', [shops, shops, shops], false],
    ['large groups after single rows', [300, 1, 1, 300, 1, 300], false],
  ])('are left out of %s', async (_, shape, isAbove) => {
    const { text, rowCount, sum } = report(shape, isAbove);
    const table = await readTable(text);
    expect(table.rowCount).toBe(rowCount);
    expect(table.rows().reduce((total, row) => total + row[2], 0)).toBe(sum);
  });
});
