import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { readOptionsFrom, withReadingFlags } from '../../src/cli/reading-flags.ts';
import { assertSettled, readTable } from '../../src/formats/index.ts';

// Each folder holds an invented file and its model-labelled reading, or a pattern for its fault.
const FIXTURES = join(import.meta.dirname, 'fixtures');

const cases = readdirSync(FIXTURES, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => {
    const folder = join(FIXTURES, name);
    const input = readdirSync(folder).find((file) => file.startsWith('input.'));
    const expected = JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8'));
    return { name, bytes: readFileSync(join(folder, input)), ...expected };
  });

async function read(bytes, flags = []) {
  const parsed = withReadingFlags(new Command()).parse(flags, { from: 'user' });
  const table = await readTable(bytes, readOptionsFrom(parsed.opts()));
  assertSettled(table);
  return { columns: table.columns.map(({ name, type }) => ({ name, type })), rows: table.rows() };
}

test.each(cases.filter(({ rows }) => rows))(
  'reads $name',
  async ({ bytes, flags, columns, rows }) => {
    expect(await read(bytes, flags)).toEqual({ columns, rows });
  },
);

test.each(cases.filter(({ refuse }) => refuse))('refuses $name', async ({ bytes, refuse }) => {
  await expect(read(bytes)).rejects.toThrow(new RegExp(refuse, 'i'));
});

test.each(cases.filter(({ warns }) => warns))('warns of $name', async ({ bytes, warns }) => {
  const { notices } = await readTable(bytes);
  expect(notices.map(({ message }) => message).join('\n')).toMatch(new RegExp(warns, 'i'));
});
