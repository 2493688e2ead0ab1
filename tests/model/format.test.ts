import { expect, onTestFinished, test } from 'vitest';
import { formatNumber, setLocale } from '../../src/model/format.ts';

test('a number is rounded to three digits only where the language has a word that says so', () => {
  onTestFinished(() => setLocale(undefined));
  setLocale('de-DE');
  const short = (value) => formatNumber(value, { style: 'plain', compact: true });
  expect([short(68_550.4), short(1_254_000)]).toEqual(['68.550', '1,25\u00a0Mio.']);
});
