import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';

const fixture = (...path) => join(import.meta.dirname, '../formats/fixtures', ...path);

test.each([
  ['xlsx-serial-dates', 'input.xlsx'],
  ['json-nested-and-late-keys', 'input.json'],
  ['windows-1252', 'input.csv'],
])('prints every row of %s as JSON', async (name, file) => {
  const { columns, rows } = JSON.parse(readFileSync(fixture(name, 'expected.json'), 'utf8'));
  const { code, stdout } = await runCli(['inspect', fixture(name, file), '--json']);
  expect([code, JSON.parse(stdout)]).toEqual([0, { columns, rows }]);
});

test('shows what it detected and decided, without control characters', async () => {
  const { stdout } = await runCli(['inspect', '-'], {}, 'Takings\n\nTill;Sum\n\x1b[2JA;1,50 €\n');
  expect(stdout).toMatch(/Separator +semicolon/);
  expect(stdout).toContain('number (€)');
  expect(stdout).toMatch(/Skipped 1 line .*--header-row/);
  expect(stdout).not.toContain('\x1b');
});

test('refuses an open question by naming the flag, which then settles it', async () => {
  const args = ['inspect', fixture('day-month-unsettled', 'input.csv'), '--json'];
  expect(await runCli(args)).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/line 2 is ambiguous.*--date-order/),
  });

  const flags = ['--date-order', 'mdy', '--type', 'Faults=text', '--rename', 'Faults=Found'];
  const { columns, rows } = JSON.parse((await runCli([...args, ...flags])).stdout);
  expect([columns[1], rows[0]]).toEqual([{ name: 'Found', type: 'text' }, ['2024-03-04', '2']]);
});

test.each([
  [['nowhere.csv'], /^Cannot read nowhere\.csv/],
  [[fixture('percent', 'input.csv'), '--omit', 'Typo'], /no column named "Typo"/],
  [[fixture('percent', 'input.csv'), '--time-zone', 'Mars/Base'], /“Mars\/Base”.*--time-zone/],
])('refuses %j in one line', async (args, message) => {
  const { code, stderr } = await runCli(['inspect', ...args]);
  expect([code, stderr.trim().split('\n')]).toEqual([1, [expect.stringMatching(message)]]);
});
