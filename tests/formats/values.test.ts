import { expect, test } from 'vitest';
import { readTable } from '../../src/formats/index.ts';
import { brief, faultOf } from './support.ts';

const column = (name, values) => `${name}\tn\n${values.map((it) => `${it}\t1\n`).join('')}`;

test.each([
  ['Time spent', ['37:30', '8:00'], [135_000, 28_800]],
  ['Took', ['1h 30m', '45m'], [5400, 2700]],
  ['Length', ['5m', '7m'], ['5m', '7m']],
  ['Start', ['09:00:00'], ['09:00:00']],
  ['At', ['2025/3/5 上午 12:05:00'], ['2025-03-05T00:05:00.000Z']],
  ['At', ['14/03/2025 4:05:00 p. m.'], ['2025-03-14T16:05:00.000Z']],
  ['At', ['2025-03-04 4:05 PM Eastern Standard Time'], ['2025-03-04T21:05:00.000Z']],
  ['At', ['2025-07-04 16:05:00 Europe/Paris'], ['2025-07-04T14:05:00.000Z']],
  ['App', ['1.1', '1.10'], ['1.1', '1.10']],
  ['Price', ['1.1', '1.10'], [1.1, 1.1]],
])('reads %s %j', async (name, values, cells) => {
  expect((await brief(column(name, values))).rows.map(([cell]) => cell)).toEqual(cells);
});

test.each([
  ['Born', ['14/03/49', '15/04/82'], /read as 2049, in the future/],
  ['Rate', ['5%', '7', '9%'], /read as 700%/],
  ['Duration', ['1:30', '0:45'], /hours or minutes/],
  ['At', ['2025-03-04 16:05 CST'], /CST does not name one time zone/],
])('has a notice for %s %j', async (name, values, notice) => {
  expect((await readTable(column(name, values))).notices[0].message).toMatch(notice);
});

test.each(['ZIP/Postal', 'Postcode', 'Account Number'])(
  'shows %s without grouping',
  async (name) => {
    expect((await readTable(column(name, [94105]))).columns[0].format).toEqual({ style: 'bare' });
  },
);

test.each([
  ['Windows-1252', 'Caf\xe9', 'Café'],
  ['Windows-1252', '\xa35', '£5'],
  ['Windows-1252', `${'Tea\nJam\n'.repeat(150_000)}M\xfcller`, 'Müller'],
  ['shift_jis', '\x93\x8c\x8b\x9e\x82\xcc\x93\x58\x95\xdc', '東京の店舗'],
])('names %s, and shows a word that it affects (%#)', async (name, bytes, word) => {
  const { notices } = await readTable(Buffer.from(`Shop\n${bytes}\n`, 'latin1'));
  expect(notices[0].message).toContain(`${name}, which gives "${word}"`);
});

test('asks about bytes that a byte-order mark belies', async () => {
  const bytes = Buffer.from('\xef\xbb\xbfShop\nCaf\xe9\n', 'latin1');
  expect(await faultOf(bytes)).toMatchObject({ option: 'encoding' });
});
