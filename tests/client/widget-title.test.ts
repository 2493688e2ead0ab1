import { expect, test } from 'vitest';
import { isAutomaticTitle } from '../../src/client/boards/widget-title.ts';

test.each([
  ['Average Mass (g)', 'Average Mass (g)', true],
  ['Total Tax', 'Total Removed column', true],
  ['Tax over time', 'Removed column by Removed column', true],
  ['Tax by Region', 'Removed column by Region', true],
  ['Average temp max by unit price', 'Average temp_max by unitPrice', true],
  ['What we owe', 'Total Removed column', false],
  ['Total sales', 'Total Revenue', false],
  ['Total aXb', 'Total a.b', false],
])('“%s” where the settings say “%s” is automatic: %s', (title, description, expected) => {
  expect(isAutomaticTitle(title, description)).toBe(expected);
});
